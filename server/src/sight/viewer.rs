//! One client's eyes, and whom they have been shown not to see.

use glam::Vec2;
use holdover_shared::protocol::Veil;
use holdover_shared::sim::MAX_PLAYERS;
use holdover_shared::time::Tick;

use super::outlook::{self, Anchor};
use super::proof::{Finding, Hint, examine};
use super::region::{Reach, Region};
use super::subject::Subject;
use super::walls::{Effort, Except};
use super::{LEAP_M, Survey, slots};

/// How far an eye moves before its region does, sideways and upwards, in metres.
const SLACK_M: Vec2 = Vec2::new(0.5, 0.25);
/// How long an opponent is sent before the next attempt to hide them, in seconds: one who may be
/// glimpsed, and one in plain sight.
const HOLD_S: [f32; 2] = [0.08, 0.12];
/// The most effort that one proof may take. It falls with thrift, to what a few walls cost.
const MAX_PROOF_EFFORT: f32 = 10_000.0;

pub(super) struct Viewer {
    pub(super) veil: Veil,
    /// Its earlier proofs no longer hold.
    pub(super) has_moved: bool,
    /// For each slot.
    pairs: [Pair; MAX_PLAYERS],
    eyes: Vec<Anchor>,
    /// The indices of those that may be in sight.
    screens: Vec<usize>,
    /// A bit for each mover that it may see away from home.
    open: u64,
}

#[derive(Clone, Copy, Default)]
struct Pair {
    /// Until then it is sent, with no attempt to hide it.
    shown_until: Tick,
    /// For its body and its shadow.
    hints: [Hint; 2],
}

impl Default for Viewer {
    fn default() -> Self {
        let (veil, has_moved, eyes, screens, open) = Default::default();
        Self { veil, has_moved, pairs: [Pair::default(); MAX_PLAYERS], eyes, screens, open }
    }
}

impl Viewer {
    /// `needed` is where its eye may get to: by itself, and then by each pad or teleporter.
    pub(super) fn follow(&mut self, needed: impl Iterator<Item = Reach>, survey: &Survey) {
        let (was, level) = (self.eyes.first().map(|own| own.reach.centre), survey.level);
        let (mut count, mut open) = (0, survey.movers_away);
        self.has_moved = false;
        for reach in needed {
            self.eyes.resize_with(self.eyes.len().max(count + 1), Anchor::default);
            self.has_moved |= self.eyes[count].follow(reach, SLACK_M, survey.probe());
            open |= outlook::callable(&survey.game.rules.map, &reach);
            count += 1;
        }
        self.eyes.truncate(count);
        self.has_moved |= open & !std::mem::replace(&mut self.open, open) != 0;
        if self.has_moved {
            let sees = |screen: &Region, eye: &Anchor| {
                self.look([&eye.region, screen], &mut Hint::default(), survey) != Finding::Hidden
            };
            let may_see =
                |&index: &usize| self.eyes.iter().any(|eye| sees(&level.screens[index][0], eye));
            self.screens = (0..level.screens.len()).filter(may_see).collect();
        }
        let has_leapt = was.is_none_or(|was| was.distance(self.eyes[0].reach.centre) > LEAP_M);
        let afresh = if has_leapt { u128::MAX } else { survey.leapt };
        slots(afresh).for_each(|slot| self.pairs[slot].shown_until = Tick::default());
    }

    /// Of its `opponents`, those stay hidden for whom there is still a proof.
    pub(super) fn renew_proofs(&mut self, opponents: u128, survey: &Survey) {
        self.veil.players &= opponents;
        let [bodies, shadows] =
            survey.moved.map(|moved| if self.has_moved { u128::MAX } else { moved });
        for slot in slots(self.veil.players & (bodies | shadows)) {
            self.judge(slot, usize::from(bodies >> slot & 1 == 0), survey);
        }
    }

    /// Tries to hide the others, for as long as there is effort to spare.
    pub(super) fn seek_proofs(&mut self, opponents: u128, survey: &Survey) {
        for slot in
            slots(opponents & !self.veil.players).take_while(|_| survey.has_effort_to_spare())
        {
            if self.pairs[slot].shown_until <= survey.game.tick {
                self.judge(slot, 0, survey);
            }
        }
    }

    fn judge(&mut self, slot: usize, proven: usize, survey: &Survey) {
        let mut hints = self.pairs[slot].hints;
        let finding = self.look_for(&survey.subjects[slot], proven, &mut hints, survey);
        let hold = HOLD_S[usize::from(finding == Finding::InPlainSight)] * survey.thrift.powi(2);
        self.pairs[slot] = Pair { shown_until: survey.game.after(hold), hints };
        self.veil.players &= !(1 << slot);
        self.veil.players |= u128::from(finding == Finding::Hidden) << slot;
    }

    /// The first so many of its regions are `proven` hidden already.
    pub(super) fn look_for(
        &self,
        subject: &Subject,
        proven: usize,
        hints: &mut [Hint; 2],
        survey: &Survey,
    ) -> Finding {
        let lenses = self.screens.iter().map(|&index| &survey.level.screens[index][1]);
        for eye in self.eyes.iter().map(|own| &own.region).chain(lenses) {
            for (part, region) in subject.regions().enumerate().skip(proven) {
                match self.look([eye, region], &mut hints[part], survey) {
                    Finding::Hidden => {}
                    finding if part == 0 => return finding,
                    _ => return Finding::Glimpsed,
                }
            }
        }
        Finding::Hidden
    }

    /// Without any effort left, everything may be seen.
    fn look(&self, ends: [&Region; 2], hint: &mut Hint, survey: &Survey) -> Finding {
        let allowed = survey.effort.get().min((MAX_PROOF_EFFORT / survey.thrift.powi(2)) as i32);
        if allowed <= 0 {
            return Finding::Glimpsed;
        }
        let left = Effort::new(allowed);
        let finding = examine(
            (&survey.level.walls, Except { movers: self.open, ..survey.except }),
            ends,
            hint,
            &left,
        );
        survey.effort.update(|all| all - (allowed - left.get()));
        finding
    }
}
