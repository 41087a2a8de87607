//! One running of a drill. Each runner has to hit each target, which falls once all have. A hit is
//! timed by what was on that runner's screen, so ping costs nothing.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use holdover_shared::map::{Cue, Drill, Duty, Target, TargetKind, facing};
use holdover_shared::protocol::{Finish, MAX_RUNNERS, Outcome, Race, Runner};
use holdover_shared::sim::{Aim, PlayerId, Rules, Victim, Zone, target};
use holdover_shared::time::Tick;

use crate::{Fired, Game, Player};

/// From the first press of the button to the start, in seconds. Others can join until just before.
const COUNTDOWN_S: f32 = 5.0;
/// A run ends this long after its last target, in seconds. The longest rewind is no longer.
const AFTERMATH_S: f32 = 1.0;
/// The cosine of the angle from the middle of a screen to its side.
const SCREEN_COSINE: f32 = 0.707;

pub(super) struct DrillRace {
    rules: Arc<Rules>,
    index: u8,
    start: Tick,
    runs: Vec<Run>,
    /// Best first.
    outcomes: Vec<(PlayerId, Outcome)>,
}

struct Run {
    runner: Runner,
    life: u8,
    /// Where the runner stood before.
    back: (Vec3, Aim),
    /// For each cue: its hits, and the command from which it has been in sight.
    cues: Vec<(u8, Option<Tick>)>,
    reactions_ms: Vec<f32>,
    outcome: Outcome,
}

impl DrillRace {
    pub(super) fn new(game: &Game, index: u8) -> Self {
        let (rules, start) = (game.rules().clone(), game.after(COUNTDOWN_S));
        Self { rules, index, start, runs: Vec::new(), outcomes: Vec::new() }
    }

    /// `index` is the drill that the player asked for.
    pub(super) fn enter(&mut self, game: &mut Game, id: PlayerId, index: u8) {
        let drill = &self.rules.map.drills[usize::from(self.index)];
        if index != self.index || game.after(0.5) > self.start || self.runs.len() == MAX_RUNNERS {
            return game
                .say(Some(id), &format!("{} is being run. Wait until it ends.", drill.name));
        }
        let Some(Player { state, standing, .. }) = game.player(id).cloned() else { return };
        let Some(player) = game.place(id, drill.start.at, Aim::from_degrees(drill.start.yaw, 0.0))
        else {
            return;
        };
        // The start reaches a screen later than a command of the same tick leaves it.
        let lag = self.rules.rate.ticks_in(Duration::from_millis(player.ping_ms().into()));
        player.state.waiting = (self.start - player.last_step + lag) as u16;
        (player.racing, player.state.body.rooted) = (true, !drill.on_foot);
        let run = Run {
            runner: Runner { id, hit_at: vec![None; drill.cues.len()] },
            life: player.state.life,
            back: (state.body.feet, state.aim),
            cues: vec![(0, None); drill.cues.len()],
            reactions_ms: Vec::new(),
            outcome: Outcome::default(),
        };
        if self.runs.is_empty() && game.players().count() > 1 {
            let (name, drill) = (standing.name, &drill.name);
            game.say(None, &format!("{name} starts {drill}. Press its button now to race."));
        }
        self.runs.push(run);
    }

    pub(super) fn withdraw(&mut self, game: &mut Game, id: PlayerId) {
        for Run { back: (feet, aim), .. } in self.runs.extract_if(.., |run| run.runner.id == id) {
            game.place(id, feet, aim);
        }
    }

    /// Returns whether anyone is still running.
    pub(super) fn tick(&mut self, game: &mut Game) -> bool {
        let is_in = |run: &Run, player: &Player| {
            player.racing && player.state.alive && player.state.life == run.life
        };
        self.runs.retain(|run| game.player(run.runner.id).is_some_and(|player| is_in(run, player)));
        self.outcomes.retain(|&(id, _)| game.player(id).is_some());
        let (rules, now) = (self.rules.clone(), self.seconds(game.tick().0 as f64));
        let drill = &rules.map.drills[usize::from(self.index)];

        for (number, cue) in drill.cues.iter().enumerate() {
            let waiting = self.runs.iter().any(|run| run.runner.hit_at[number].is_none());
            let risen = game.tick() > self.appearance(cue);
            game.hold_target(cue.target, Some(waiting && risen && now < cue.falls));
            if waiting && (cue.rises - AFTERMATH_S..cue.falls).contains(&now) {
                self.runs.iter_mut().for_each(|run| run.look(game, cue, number, risen));
            }
        }
        if !drill.on_foot {
            hold_free_targets(game, Some(false));
        }

        let is_done = |run: &Run| {
            let end = |(cue, hit): (&Cue, &Option<f32>)| hit.unwrap_or(cue.falls);
            let cues = drill.cues.iter().zip(&run.runner.hit_at);
            cues.filter(|(cue, _)| cue.duty == Duty::Cued)
                .map(end)
                .all(|end| now > end + AFTERMATH_S)
        };
        while let Some(done) = self.runs.iter().position(is_done) {
            self.finish(game, done);
        }
        let runners = self.runs.iter().map(|run| run.runner.clone()).collect();
        game.status.race = Some(Race { drill: self.index, start: self.start, runners });
        !self.runs.is_empty()
    }

    pub(super) fn fired(&mut self, game: &Game, shot: &Fired) {
        let Some(index) = self.runs.iter().position(|run| run.runner.id == shot.shooter) else {
            return;
        };
        let (rules, seen) = (game.rules(), self.seconds(shot.stamp.view.ticks()));
        let (mut counted, mut head) = (false, false);
        for (number, cue) in rules.map.drills[usize::from(self.index)].cues.iter().enumerate() {
            let (appeared, run) = (self.appearance(cue), &mut self.runs[index]);
            let hit = shot.hits.iter().find(|hit| hit.victim == Victim::Target(cue.target));
            let open = seen < cue.falls && run.runner.hit_at[number].is_none();
            let Some(hit) = hit.filter(|_| open) else { continue };
            let (hits, in_sight) = &mut run.cues[number];
            *hits += 1;
            run.runner.hit_at[number] = (*hits == cue.hits).then_some(seen.max(cue.rises));
            if cue.duty == Duty::NoShoot {
                run.outcome.no_shoots_hit += 1;
                continue;
            }
            (counted, head) = (true, head || hit.zone == Zone::Head);
            run.outcome.targets_hit += u8::from(*hits == cue.hits);
            if let Some(since) = in_sight.filter(|_| *hits == 1) {
                // It shows once it has both risen and been looked at, and each has its own clock.
                let (risen, watched) = (
                    shot.stamp.view.ticks() - appeared.0 as f64,
                    shot.stamp.own.ticks() - since.0 as f64,
                );
                run.reactions_ms.push(rules.rate.millis(risen.min(watched).max(0.0)) as f32);
            }
        }
        let outcome = &mut self.runs[index].outcome;
        outcome.shots += 1;
        outcome.shots_hit += u32::from(counted);
        outcome.head_shots += u32::from(head);
    }

    /// Leaves the range as it was.
    pub(super) fn end(mut self, game: &mut Game) {
        game.status.race = None;
        if Arc::ptr_eq(&self.rules, game.rules()) {
            while let Some(run) = self.runs.first() {
                self.withdraw(game, run.runner.id);
            }
            self.drill().cues.iter().for_each(|cue| game.hold_target(cue.target, Some(false)));
            hold_free_targets(game, None);
        }
    }

    fn finish(&mut self, game: &mut Game, index: usize) {
        let (drill, Run { runner, reactions_ms, outcome, .. }) = (self.drill(), &self.runs[index]);
        let outcome = Outcome {
            seconds: drill.clock(&runner.hit_at, f32::MAX),
            targets: drill.cues.iter().filter(|cue| cue.duty == Duty::Cued).count() as u8,
            reaction_ms: (!reactions_ms.is_empty())
                .then(|| reactions_ms.iter().sum::<f32>() / reactions_ms.len() as f32),
            ..*outcome
        };
        let runner = runner.id;
        self.withdraw(game, runner);
        self.outcomes.push((runner, outcome));
        self.outcomes.sort_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds));
        for &(id, _) in &self.outcomes {
            game.show_finish(
                id,
                Finish { drill: self.index, runner, outcomes: self.outcomes.clone() },
            );
        }
    }

    fn drill(&self) -> &Drill {
        &self.rules.map.drills[usize::from(self.index)]
    }

    /// The second of the timeline at a time in ticks.
    fn seconds(&self, ticks: f64) -> f32 {
        (self.rules.rate.millis(ticks - self.start.0 as f64) / 1000.0) as f32
    }

    /// The last tick at which a cue's target is down. A view shows it from then on.
    fn appearance(&self, cue: &Cue) -> Tick {
        self.start + self.rules.rate.ticks_in(Duration::from_secs_f32(cue.rises))
    }
}

impl Run {
    /// Notes when a cue's place comes onto the runner's screen.
    fn look(&mut self, game: &Game, cue: &Cue, number: usize, risen: bool) {
        let (map, in_sight) = (&game.rules().map, &mut self.cues[number].1);
        let Some(player) = game.player(self.runner.id).filter(|_| !risen || in_sight.is_none())
        else {
            return;
        };
        let (eye, target) = (player.state.body.eye(), &map.targets[usize::from(cue.target)]);
        let (middle, forward) = (
            target.at + target::middle(target.kind),
            facing(player.state.aim.angles()) * Vec3::NEG_Z,
        );
        let shows = (middle - eye).normalize_or_zero().dot(forward) > SCREEN_COSINE
            && map.collision.is_clear(eye, middle);
        *in_sight = in_sight.or(Some(player.last_step)).filter(|_| shows);
    }
}

fn hold_free_targets(game: &mut Game, up: Option<bool>) {
    let map = game.rules().map.clone();
    let pops_up = |(_, t): &(u8, &Target)| t.duty == Duty::Free && t.kind != TargetKind::Paper;
    for (index, _) in (0..=u8::MAX).zip(&map.targets).filter(pops_up) {
        game.hold_target(index, up);
    }
}
