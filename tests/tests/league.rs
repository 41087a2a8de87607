//! A match between two set sides: getting ready, fixed teams, half time, overtime and pauses.

#[path = "support/community.rs"]
mod community;

use anyhow::Result;
use community::{gather, heard, reach, say};
use holdover_server::parts::award;
use holdover_shared::link::Faults;
use holdover_shared::protocol::{Phase, Request, Team};
use holdover_tests::pilots::Marksman;
use holdover_tests::scenarios::crew;
use holdover_tests::{Stage, Who};

const LEAGUE: &str = "map = 'arena'\nmode = 'team-deathmatch'\n[deathmatch]\nwarm_up_seconds = 1\n";

fn team(stage: &Stage, who: Who) -> Team {
    stage[who].view().standing().unwrap().team.unwrap()
}

fn score(stage: &mut Stage, who: Who) {
    let id = stage[who].id();
    stage.with_game(move |game| award(game, id, 1));
}

fn pause(stage: &mut Stage) {
    stage.host(|host| host.pause()).unwrap();
}

fn resume(stage: &mut Stage) {
    let now = stage.now();
    stage.host(move |host| host.resume(now)).unwrap();
}

#[test]
fn the_warm_up_lasts_until_enough_are_there_and_all_of_them_ready() -> Result<()> {
    let (mut stage, [ada, bo]) =
        gather(&format!("{LEAGUE}ready_up = true\nmin_players = 3"), Faults::NONE)?;
    say(&mut stage, ada, "!READY");
    assert!(say(&mut stage, bo, "!1").contains("Player 2 is ready: 2 of 3"));
    let cy = stage.join("Cy")?;
    say(&mut stage, bo, "!unready");
    say(&mut stage, cy, "/ready");
    stage.run(20.0);
    let prompt = stage[bo].frame().prompt.clone().unwrap();
    assert_eq!((&*prompt.title, prompt.chosen), ("2 of 3 are ready", Some(1)));
    assert_eq!(stage[ada].view().status.phase, Phase::WarmUp);
    say(&mut stage, bo, "!ready");
    reach(&mut stage, ada, Phase::Playing)?;
    assert!(stage[bo].frame().prompt.is_none());
    Ok(())
}

#[test]
fn fixed_teams_are_chosen_freely_and_then_outlast_a_rejoin_and_a_change_of_sides() -> Result<()> {
    let terms =
        "ready_up = true\nfixed_teams = true\nchange_sides = true\ntime_limit_minutes = 0.4";
    let (mut stage, everyone @ [ada, bo, cy, di]) =
        gather(&format!("{LEAGUE}{terms}"), Faults::NONE)?;
    for (who, side) in [(ada, Team::Red), (bo, Team::Red), (cy, Team::Red), (di, Team::Blue)] {
        stage[who].replica().ask(Request::Side(side));
    }
    everyone.into_iter().for_each(|who| drop(say(&mut stage, who, "!ready")));
    reach(&mut stage, ada, Phase::Playing)?;
    stage[bo].replica().ask(Request::Side(Team::Blue));
    score(&mut stage, cy);
    stage.run(2.0);
    assert_eq!(
        everyone.map(|who| team(&stage, who)),
        [Team::Red, Team::Red, Team::Red, Team::Blue]
    );

    let key = stage[cy].key.clone();
    stage.leave(cy);
    stage.until("half time", |stage| team(stage, ada) == Team::Blue)?;
    let back = stage.knock("Another name", key)?;
    stage.run(1.0);
    let view = stage[back].view();
    assert_eq!((team(&stage, back), view.standing().unwrap().score), (Team::Blue, 1));
    assert_eq!((team(&stage, di), view.status.team_scores), (Team::Red, Some([1, 0])));
    Ok(())
}

#[test]
fn a_draw_goes_into_overtime_until_someone_leads_or_that_is_up_too() -> Result<()> {
    for is_decided in [true, false] {
        let terms = "time_limit_minutes = 0.05\novertime_minutes = 0.2";
        let (mut stage, [ada, _]) = gather(&format!("{LEAGUE}{terms}"), Faults::NONE)?;
        stage.until("overtime", |stage| heard(stage, ada).contains("Overtime"))?;
        stage.run(2.0);
        assert_eq!(stage[ada].view().status.phase, Phase::Playing);
        let since = stage.now();
        is_decided.then(|| score(&mut stage, ada));
        reach(&mut stage, ada, Phase::Results)?;
        assert_eq!((stage.now() - since).as_secs() < 1, is_decided);
    }
    Ok(())
}

#[test]
fn a_pause_in_a_fight_stops_everything_and_causes_no_correction() -> Result<()> {
    for (link, hz) in
        [(Faults::new(20, 0, 0.0), 128), (Faults::new(250, 0, 0.0), 30), (Faults::LOSSY, 128)]
    {
        let (mut stage, everyone @ [ada, ..]) =
            gather::<6>(&format!("tick_rate = {hz}\n{LEAGUE}"), link)?;
        reach(&mut stage, ada, Phase::Playing)?;
        crew(&mut stage, &everyone, Marksman::new);
        stage.run(2.0);
        stage.measure();
        // The second is longer than a silent client is borne with.
        for seconds in [1.0, 70.0] {
            pause(&mut stage);
            stage.run(1.5);
            let state = |stage: &mut Stage| {
                let shown =
                    everyone.map(|who| (stage[who].view().state, stage[who].frame().is_paused));
                (stage.host(|host| host.tick()), shown)
            };
            let before = state(&mut stage);
            stage.run(seconds);
            resume(&mut stage);
            stage.run(2.0);
            assert!(
                state(&mut stage) == before && before.1.iter().all(|&(_, is_paused)| is_paused)
            );
            assert!(
                stage[ada].frame().prompt.as_ref().unwrap().title.starts_with("Play goes on in")
            );
            stage.run(45.0);
        }
        stage.settle()?;
        let figures = stage.figures();
        assert!(figures.shots_compared > 50, "{figures:?}");
        assert_eq!(
            (figures.corrections, figures.disagreements, figures.disconnects),
            (0, 0, 0),
            "{link:?}"
        );
    }
    Ok(())
}

#[test]
fn one_who_has_dropped_comes_back_during_a_pause_and_all_can_talk() -> Result<()> {
    let (mut stage, [ada, bo]) = gather(&format!("{LEAGUE}fixed_teams = true"), Faults::LOSSY)?;
    reach(&mut stage, ada, Phase::Playing)?;
    let (key, side) = (stage[bo].key.clone(), team(&stage, bo));
    pause(&mut stage);
    stage.leave(bo);
    stage.run(5.0);
    let back = stage.knock("Bo", key)?;
    say(&mut stage, back, "sorry");
    assert!(heard(&stage, ada).contains("sorry") && stage[back].frame().is_paused);
    resume(&mut stage);
    stage.run(4.0);
    let from = stage[back].view().state.body.feet;
    stage[back].walk(0.0, 1.0);
    stage.run(1.0);
    stage.settle()?;
    assert!(team(&stage, back) == side && stage[back].view().state.body.feet.distance(from) > 2.0);
    Ok(())
}
