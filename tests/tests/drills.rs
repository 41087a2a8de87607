//! Timed drills: what counts, for whom, and what a faulty one is told.

use anyhow::Result;
use glam::Vec3;
use holdover_shared::files::Recipe;
use holdover_shared::link::Faults;
use holdover_shared::map::{Duty, Ray};
use holdover_shared::protocol::{Outcome, Request};
use holdover_shared::sim::target::{self, TargetPose};
use holdover_shared::sim::{Buttons, PlayerId, Victim};
use holdover_shared::view::Scene;
use holdover_tests::{Setup, Stage, Who};

const YARD: &str = include_str!("../src/scenarios/yard.toml");
const DRILL: &str = "[[drill]]
name = 'Three'
post = { at = [0, 0, 5] }
start = { at = [0, 0, 0] }
timeline = [
    { time = 1, seconds = 3, at = [-2, 0, -6], hits = 2 },
    { time = 1, seconds = 9, at = [0, 0, -6], no_shoot = true },
    { time = 5, seconds = 2, at = [2, 0, -6], kind = 'box' },
]
";

fn yard(drill: &str) -> Result<Stage> {
    let map = tempfile::NamedTempFile::with_suffix(".toml")?;
    std::fs::write(&map, [YARD, drill].concat())?;
    let mut setup = Setup { link: Faults::new(150, 0, 0.0), ..Setup::simulated(1) };
    setup.server.map = map.path().display().to_string();
    Stage::new(setup)
}

fn start(stage: &mut Stage, who: Who) -> Result<()> {
    stage[who].look_at(Vec3::new(0.0, 1.15, 5.0));
    stage.run(0.5);
    let request = stage[who].view().usable().unwrap();
    stage[who].replica().ask(request);
    stage.until("the drill is on", |stage| stage[who].view().run().is_some())
}

fn await_rise(stage: &mut Stage, who: Who, target: usize) -> Result<()> {
    stage.until("it stands", |stage| stage[who].view().scene.targets[target].down == 0.0)
}

fn shoot(stage: &mut Stage, who: Who, point: Vec3) {
    stage[who].look_at(point);
    stage.run(0.05);
    stage[who].press(Buttons::FIRE);
    stage.run(0.3);
}

fn outcome(stage: &mut Stage, who: Who) -> Result<Outcome> {
    stage.until("the result comes", |stage| !stage[who].finishes.is_empty())?;
    Ok(stage[who].finishes[0].outcomes[0].1)
}

#[test]
fn a_no_shoot_and_a_miss_cost_time_and_the_runner_comes_back_to_the_post() -> Result<()> {
    let mut stage = yard(DRILL)?;
    let who = stage.join("Runner")?;
    start(&mut stage, who)?;
    await_rise(&mut stage, who, 0)?;
    for (x, y) in [(-2.0, 1.6), (-2.0, 1.0), (0.0, 1.0), (9.0, 1.0)] {
        shoot(&mut stage, who, Vec3::new(x, y, -6.0));
    }
    let run = outcome(&mut stage, who)?;
    assert_eq!((run.targets, run.targets_hit, run.no_shoots_hit), (2, 1, 1));
    assert_eq!((run.shots, run.shots_hit, run.head_shots), (4, 2, 1));
    // It rises in 0.12 s, and the second round follows 0.4 s later. Then come 2 s and two penalties.
    assert!(
        (run.seconds - 6.52).abs() < 0.03 && (run.reaction_ms.unwrap() - 170.0).abs() < 25.0,
        "{run:?}"
    );
    stage.settle()?;
    assert!(stage[who].view().state.body.feet.z == 6.0 && stage[who].view().status.race.is_none());
    Ok(())
}

#[test]
fn a_bystander_can_neither_hurt_a_runner_nor_drop_or_shield_a_target_nor_start_late() -> Result<()>
{
    let mut stage = yard(DRILL)?;
    let [runner, other] = [stage.join("Runner")?, stage.join("Other")?];
    start(&mut stage, runner)?;
    stage.place(other, Vec3::new(-1.0, 0.0, -3.0), 0.0)?;
    shoot(&mut stage, other, Vec3::Y * 1.2);
    await_rise(&mut stage, other, 0)?;
    (0..3).for_each(|_| shoot(&mut stage, other, Vec3::new(-2.0, 1.0, -6.0)));
    assert_eq!(
        (stage[runner].view().health, stage[runner].view().scene.targets[0].down),
        (100, 0.0)
    );
    (0..2).for_each(|_| shoot(&mut stage, runner, Vec3::new(-2.0, 1.0, -6.0)));
    stage.place(other, Vec3::Z * 6.0, 0.0)?;
    stage[other].replica().ask(Request::Drill(0));
    assert_eq!(outcome(&mut stage, runner)?.targets_hit, 1);
    assert!(stage[other].wounds.is_empty() && stage[other].finishes.is_empty());
    assert!(stage[other].chat.last().unwrap().1.contains("is being run"));
    assert_eq!(stage.figures().disagreements, 0);
    Ok(())
}

#[test]
fn a_reaction_is_timed_from_when_the_runner_turns_to_the_target() -> Result<()> {
    let mut stage = yard(&DRILL.replace("[-2, 0, -6], hits = 2", "[-8, 0, 3], yaw = 90"))?;
    let who = stage.join("Runner")?;
    start(&mut stage, who)?;
    await_rise(&mut stage, who, 0)?;
    stage.run(1.0);
    stage[who].look_at(Vec3::new(-8.0, 1.0, 3.0));
    stage.run(0.2);
    shoot(&mut stage, who, Vec3::new(-8.0, 1.0, 3.0));
    let reaction = outcome(&mut stage, who)?.reaction_ms.unwrap();
    assert!((reaction - 250.0).abs() < 25.0, "{reaction}");
    Ok(())
}

#[test]
fn a_drill_starts_only_at_its_post_and_ends_without_a_result_when_it_is_left_or_reloaded()
-> Result<()> {
    let mut stage = yard(DRILL)?;
    let [who, far] = [stage.join("Runner")?, stage.join("Far")?];
    [0, 1].into_iter().for_each(|index| stage[far].replica().ask(Request::Drill(index)));
    stage.run(1.0);
    assert!(stage[far].view().status.race.is_none());
    start(&mut stage, who)?;
    stage[who].replica().ask(Request::LeaveDrill);
    stage.until("it is over", |stage| stage[who].view().status.race.is_none())?;
    start(&mut stage, who)?;
    await_rise(&mut stage, who, 0)?;
    stage.host(|host| host.change_level(host.level().clone()));
    stage.run(15.0);
    stage.settle()?;
    assert!(stage[who].finishes.is_empty() && !stage[who].view().state.body.rooted);
    Ok(())
}

#[test]
fn every_target_of_the_ranges_standing_drills_is_in_plain_sight_from_the_start() {
    let recipe = Recipe { map: "range".into(), weapons: None, rate: Default::default() };
    let rules = recipe.load().unwrap().rules;
    let map = &rules.map;
    let names = Vec::from_iter(map.drills.iter().map(|drill| drill.name.as_str()));
    assert_eq!(names, ["Flicks", "Tracking", "Distance", "Shoot house"]);
    for drill in &map.drills[..3] {
        for cue in &drill.cues {
            let target = map.targets[usize::from(cue.target)];
            let (eye, middle) =
                (drill.start.at + Vec3::Y * 1.66, target.at + target::middle(target.kind));
            // The paper target alone stays up.
            let pose = |index| TargetPose {
                down: f32::from(index != cue.target),
                ..TargetPose::default()
            };
            let scene = Scene {
                figures: Vec::new(),
                targets: (0..map.targets.len() as u8).map(pose).collect(),
            };
            let ray = Ray { origin: eye, direction: (middle - eye).normalize() };
            let hit = scene.trace(&rules, PlayerId(0), ray, 200.0).hit.map(|hit| hit.victim);
            assert_eq!(hit, Some(Victim::Target(cue.target)), "{}: {cue:?}", drill.name);
        }
    }
    let house = &map.drills[3];
    assert!(
        house.on_foot
            && house.cues.len() > 12
            && house.cues.iter().any(|cue| cue.duty == Duty::NoShoot)
    );
}

#[test]
fn a_faulty_drill_is_refused_with_its_line_and_cause() {
    for (sound, faulty, cause) in [
        ("start = { at = [0, 0, 0] }\n", "", "needs a `start`"),
        ("seconds = 3", "seconds = 0", "time 1 stands for no time"),
        ("seconds = 3", "second = 3", "did you mean `seconds`?"),
        ("'box'", "'paper'", "cannot fall"),
        ("hits = 2", "hits = 0", "from 1 to 200"),
        ("'Three'", "' '", "a `name` of its own"),
    ] {
        let message = yard(&DRILL.replace(sound, faulty)).err().unwrap().to_string();
        assert!(message.contains("line ") && message.contains(cause), "{message}");
    }
}
