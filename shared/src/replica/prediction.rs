//! The own player, ahead of the server: its last confirmed state and every step since.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::snapshots::Snapshots;
use crate::protocol::{Capabilities, Snapshot};
use crate::sim::{
    Command, Eye, EyeTrail, PlayerId, PlayerState, Round, Rules, Runs, Surroundings, Wake,
};
use crate::time::{PredictedTime, Tick};

/// The most that is kept for a replay. No link with a longer round trip is playable.
const HISTORY: Duration = Duration::from_secs(2);

pub(super) struct Prediction {
    rules: Arc<Rules>,
    me: PlayerId,
    /// The command before the first of `steps`, and the moment after it.
    base: (Tick, Moment),
    /// Consecutive. A number that this client skipped has no command, as on the server.
    steps: VecDeque<(Option<Command>, Moment)>,
    capacity: i64,
    trail: EyeTrail,
}

/// All that a step changes.
#[derive(Clone, PartialEq)]
struct Moment {
    state: PlayerState,
    runs: Runs,
    wake: Wake,
}

/// Why a player was not where they had been predicted to be, within one life.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Correction {
    Mispredicted,
    /// Another player pushed them, called a mover, or was in the way of their projectile.
    ByOthers,
}

impl Moment {
    /// The server's. It keeps the calls of `wake`, which are not sent.
    fn of(snapshot: &Snapshot, me: PlayerId, wake: &Wake) -> Self {
        let legs = snapshot.world.legs().iter().filter(|leg| leg.shooter == me);
        let wake = wake.corrected(snapshot.consumed, legs.copied().collect());
        Self { state: snapshot.own.state, runs: snapshot.world.runs().clone(), wake }
    }

    fn differs_by_others(&self, other: &Self) -> bool {
        let [own, others] =
            [self, other].map(|moment| moment.wake.legs.iter().filter(|leg| leg.has_struck()));
        self.state.weapon.jolts != other.state.weapon.jolts
            || self.runs != other.runs
            || own.ne(others)
    }
}

impl Prediction {
    pub(super) fn new(
        rules: Arc<Rules>,
        me: PlayerId,
        capabilities: Capabilities,
        first: &Snapshot,
    ) -> Self {
        let (capacity, number) = (rules.rate.ticks_in(HISTORY), first.consumed);
        let trail = EyeTrail::new(capacity, number, &first.own.state);
        let base = (number, Moment::of(first, me, &Wake::shared(me, capabilities)));
        Self { rules, me, base, steps: VecDeque::new(), capacity, trail }
    }

    /// The number of the newest step.
    pub(super) fn newest(&self) -> Tick {
        self.base.0 + self.steps.len() as i64
    }

    /// The state after the step `number`, or the nearest that is known.
    pub(super) fn state_at(&self, number: Tick) -> &PlayerState {
        &self.moment_at(number).state
    }

    pub(super) fn state(&self) -> &PlayerState {
        self.state_at(self.newest())
    }

    pub(super) fn wake(&self) -> &Wake {
        &self.moment_at(self.newest()).wake
    }

    pub(super) fn eye(&self, time: PredictedTime) -> Eye {
        self.trail.at(time)
    }

    /// Runs the next command. If it fires nothing it is stored, and so sent, without its sight.
    pub(super) fn issue(&mut self, snapshots: &Snapshots, command: Command) -> Option<Round> {
        let (moment, round) = self.step(snapshots, Some(&command));
        self.push(Some(Command { sight: round.and(command.sight), ..command }), moment);
        round
    }

    /// Lets the numbers up to `last` pass without commands.
    pub(super) fn skip_to(&mut self, snapshots: &Snapshots, last: Tick) {
        if last - self.newest() > self.capacity {
            self.base = (last, self.moment_at(self.newest()).clone());
            self.steps.clear();
            self.trail = EyeTrail::new(self.capacity, last, self.state());
        }
        while self.newest() < last {
            self.replay(snapshots, None);
        }
    }

    /// The unbroken run of commands that ends with the newest and starts after `received`.
    pub(super) fn unconfirmed(&self, received: Tick, limit: i64) -> Vec<Command> {
        let count = (self.newest() - received).clamp(0, limit) as usize;
        let newest_first = self.steps.iter().rev().take(count).map_while(|(command, _)| *command);
        let mut commands: Vec<_> = newest_first.collect();
        commands.reverse();
        commands
    }

    /// Takes the server's word for the last step that it has run, and replays the later steps if that
    /// is not what was predicted.
    pub(super) fn reconcile(
        &mut self,
        snapshots: &Snapshots,
        snapshot: &Snapshot,
    ) -> Option<Correction> {
        let (number, shown) = (snapshot.consumed, *self.state());
        if number < self.base.0 {
            return None;
        }
        let (predicted, was_predicted) = (self.moment_at(number), number <= self.newest());
        let truth = Moment::of(snapshot, self.me, &predicted.wake);
        let (is_right, by_others) = (*predicted == truth, predicted.differs_by_others(&truth));
        let (guess, state) = (predicted.state, truth.state);
        self.steps.drain(..(number.min(self.newest()) - self.base.0) as usize);
        self.base = (number, truth);
        if is_right && was_predicted {
            return None;
        }
        if guess.life == state.life {
            self.trail.record_on(&self.rules.map, number, &state);
        } else {
            self.trail = EyeTrail::new(self.capacity, number, &state);
        }
        for (command, _) in std::mem::take(&mut self.steps) {
            self.replay(snapshots, command);
        }
        let is_same_life = (guess.life, guess.alive) == (state.life, state.alive);
        let has_changed = guess != state || (by_others && shown != *self.state());
        let cause = if by_others { Correction::ByOthers } else { Correction::Mispredicted };
        (was_predicted && is_same_life && has_changed).then_some(cause)
    }

    pub(super) fn backlog(&self) -> usize {
        self.steps.len()
    }

    fn moment_at(&self, number: Tick) -> &Moment {
        let steps = (number - self.base.0).clamp(0, self.steps.len() as i64) as usize;
        steps.checked_sub(1).map_or(&self.base.1, |index| &self.steps[index].1)
    }

    fn step(&self, snapshots: &Snapshots, command: Option<&Command>) -> (Moment, Option<Round>) {
        let (rules, mut moment) = (&self.rules, self.moment_at(self.newest()).clone());
        let meets = |tick: Tick, ray, reach| {
            snapshots.scene(tick.0 as f64, rules).1.obstacle(&rules.map, self.me, ray, reach)
        };
        let Moment { state, runs, wake } = &mut moment;
        let among = Surroundings::new(rules, runs).peopled(&meets);
        let round = wake.step(among, self.newest() + 1, command, state, &self.trail).round;
        (moment, round)
    }

    fn replay(&mut self, snapshots: &Snapshots, command: Option<Command>) {
        self.push(command, self.step(snapshots, command.as_ref()).0);
    }

    fn push(&mut self, command: Option<Command>, moment: Moment) {
        if self.steps.len() as i64 == self.capacity
            && let Some((_, oldest)) = self.steps.pop_front()
        {
            self.base = (self.base.0 + 1, oldest);
        }
        self.trail.record_on(&self.rules.map, self.newest() + 1, &moment.state);
        self.steps.push_back((command, moment));
    }
}
