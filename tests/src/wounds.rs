//! The harm that shots do: as their shooters saw it, and as the server dealt it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use holdover_server::{Damage, Host, MatchEvent};
use holdover_shared::replica::Shot;
use holdover_shared::sim::{PlayerId, Victim};
use holdover_shared::time::Tick;

/// A shot whose verdict has not come after this many ticks is forgotten: 16 s at the highest rate.
const MEMORY_TICKS: i64 = 4096;

/// What one shot takes from each victim's health.
pub(crate) type Harm = BTreeMap<PlayerId, u8>;

/// Copies share their record.
#[derive(Clone)]
pub(crate) struct Wounds {
    dealt: Arc<Mutex<BTreeMap<(Tick, PlayerId), Harm>>>,
    friendly_fire: bool,
}

impl Wounds {
    pub(crate) fn dealt_by(host: &mut Host) -> Self {
        let friendly_fire = host.config().deathmatch.friendly_fire;
        let wounds = Self { dealt: Arc::default(), friendly_fire };
        let record = wounds.clone();
        host.observe(move |_, event| {
            if let MatchEvent::Damaged(Damage {
                attacker: Some(by),
                shot: Some(shot),
                victim,
                amount,
                ..
            }) = *event
            {
                let mut dealt = record.dealt();
                dealt.entry((shot, by)).or_default().insert(victim, amount);
                while let Some(old) =
                    dealt.first_entry().filter(|old| old.key().0 < shot - MEMORY_TICKS)
                {
                    old.remove();
                }
            }
        });
        wounds
    }

    /// What a built-in mode should make of `shot`, going by its shooter's screen alone.
    pub(crate) fn expected(&self, shot: &Shot) -> Harm {
        let (view, mut harm) = (&shot.seen, Harm::new());
        for (hit, metres) in
            shot.bullets.iter().filter_map(|(_, end)| Some((end.hit?, end.distance)))
        {
            if let Victim::Player(id) = hit.victim
                && view.scene.figure(id).is_some_and(|figure| !figure.shielded)
                && (self.friendly_fire || !view.is_team_mate(id))
            {
                let sum = harm.entry(id).or_default();
                *sum =
                    sum.saturating_add(view.rules.weapon(shot.weapon).damage.to(hit.zone, metres));
            }
        }
        harm
    }

    pub(crate) fn take(&self, shooter: PlayerId, shot: Tick) -> Harm {
        self.dealt().remove(&(shot, shooter)).unwrap_or_default()
    }

    fn dealt(&self) -> MutexGuard<'_, BTreeMap<(Tick, PlayerId), Harm>> {
        self.dealt.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
