//! The own player, ahead of the server: its last confirmed state and every step since.

use std::collections::VecDeque;
use std::time::Duration;

use crate::sim::{Command, Eye, EyeTrail, PlayerState, Round, Rules};
use crate::time::{PredictedTime, Tick};

/// The most that is kept for a replay. No link with a longer round trip is playable.
const HISTORY: Duration = Duration::from_secs(2);

pub(super) struct Prediction {
    /// The command before the first of `steps`, and the state after it.
    base: (Tick, PlayerState),
    /// Consecutive. A number that this client skipped has no command, as on the server.
    steps: VecDeque<(Option<Command>, PlayerState)>,
    capacity: i64,
    trail: EyeTrail,
}

impl Prediction {
    pub(super) fn new(rules: &Rules, number: Tick, state: PlayerState) -> Self {
        let capacity = rules.rate.ticks_in(HISTORY);
        let trail = EyeTrail::new(capacity, number, &state);
        Self { base: (number, state), steps: VecDeque::new(), capacity, trail }
    }

    /// The number of the newest step.
    pub(super) fn newest(&self) -> Tick {
        self.base.0 + self.steps.len() as i64
    }

    /// The state after the step `number`, or the nearest that is known.
    pub(super) fn state_at(&self, number: Tick) -> &PlayerState {
        let steps = (number - self.base.0).clamp(0, self.steps.len() as i64) as usize;
        steps.checked_sub(1).map_or(&self.base.1, |index| &self.steps[index].1)
    }

    pub(super) fn state(&self) -> &PlayerState {
        self.state_at(self.newest())
    }

    pub(super) fn eye(&self, time: PredictedTime) -> Eye {
        self.trail.at(time)
    }

    /// Runs the next command. If it fires nothing it is stored, and so sent, without its sight.
    pub(super) fn issue(&mut self, rules: &Rules, command: Command) -> Option<Round> {
        let mut state = *self.state();
        let round = state.step(rules, Some(&command));
        self.push(rules, Some(Command { sight: round.and(command.sight), ..command }), state);
        round
    }

    /// Lets the numbers up to `last` pass without commands.
    pub(super) fn skip_to(&mut self, rules: &Rules, last: Tick) {
        if last - self.newest() > self.capacity {
            *self = Self::new(rules, last, *self.state());
        }
        while self.newest() < last {
            self.replay(rules, None);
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

    /// Takes the server's state after the step `number`, and replays the later steps if it is not
    /// the predicted one. Returns whether that was a misprediction within one life.
    pub(super) fn reconcile(&mut self, rules: &Rules, number: Tick, truth: PlayerState) -> bool {
        if number < self.base.0 {
            return false;
        }
        let (predicted, was_predicted) = (*self.state_at(number), number <= self.newest());
        self.steps.drain(..(number.min(self.newest()) - self.base.0) as usize);
        self.base = (number, truth);
        if predicted == truth && was_predicted {
            return false;
        }
        if predicted.life == truth.life {
            self.trail.record_on(&rules.map, number, &truth);
        } else {
            self.trail = EyeTrail::new(self.capacity, number, &truth);
        }
        for (command, _) in std::mem::take(&mut self.steps) {
            self.replay(rules, command);
        }
        was_predicted && (predicted.life, predicted.alive) == (truth.life, truth.alive)
    }

    pub(super) fn backlog(&self) -> usize {
        self.steps.len()
    }

    fn replay(&mut self, rules: &Rules, command: Option<Command>) {
        let mut state = *self.state();
        state.step(rules, command.as_ref());
        self.push(rules, command, state);
    }

    fn push(&mut self, rules: &Rules, command: Option<Command>, state: PlayerState) {
        if self.steps.len() as i64 == self.capacity
            && let Some((_, oldest)) = self.steps.pop_front()
        {
            self.base = (self.base.0 + 1, oldest);
        }
        self.steps.push_back((command, state));
        self.trail.record_on(&rules.map, self.newest(), &state);
    }
}
