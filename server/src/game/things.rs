//! The server's table of things: what a mode changes, who touches what, and what clients have yet to
//! be told. A thing at rest costs a tick nothing but a look at the players near it.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::ops::Deref;

use glam::{IVec2, Vec3, Vec3Swizzles};
use holdover_shared::protocol::ServerMessage;
use holdover_shared::sim::{Body, PlayerId};
use holdover_shared::things::{
    Kind, KindId, MAX_THINGS, Place, Thing, ThingError, ThingId, Things, Touch,
};
use holdover_shared::time::{Tick, TickRate};

/// The side of a cell of the grid in which touches are looked for, in metres.
const CELL_M: f32 = 2.0;
/// The most changes that go out in a second, which take some 40 kB. The rest wait their turn.
const CHANGES_PER_S: u32 = 2048;

/// It derefs to the [`Things`] that clients see. It is emptied before [`Mode::begin`](super::Mode::begin).
#[derive(Default)]
pub struct ThingTable {
    things: Things,
    last_id: ThingId,
    /// Those at rest that can be touched, in each cell that they reach. Only looked up, never walked.
    grid: HashMap<IVec2, Vec<Zone>>,
    carried: BTreeMap<ThingId, PlayerId>,
    /// Those that have changed, oldest first, and the same as a set.
    unsent: VecDeque<ThingId>,
    is_unsent: BTreeSet<ThingId>,
    /// The kinds have changed, so clients need the whole table.
    all_unsent: bool,
}

/// Where a thing is touched.
#[derive(Clone, Copy)]
struct Zone {
    id: ThingId,
    feet: Vec3,
    touch: Touch,
}

impl Zone {
    fn holds(&self, body: &Body) -> bool {
        let near = body.feet.xz().distance_squared(self.feet.xz()) <= self.touch.radius.powi(2);
        near && body.feet.y <= self.feet.y + self.touch.height && body.eye().y >= self.feet.y
    }

    fn cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        let [min, max] = [-1.0, 1.0].map(|side| cell_of(self.feet + side * self.touch.radius));
        (min.x..=max.x).flat_map(move |x| (min.y..=max.y).map(move |z| IVec2::new(x, z)))
    }
}

fn cell_of(point: Vec3) -> IVec2 {
    (point.xz() / CELL_M).floor().as_ivec2()
}

impl ThingTable {
    /// Do it in [`Mode::begin`](super::Mode::begin), so that a client that is too old to show things is
    /// told before it downloads the map.
    pub fn define(&mut self, kind: Kind) -> Result<KindId, ThingError> {
        self.all_unsent = true;
        self.things.define(kind)
    }

    pub fn add(&mut self, kind: KindId, place: Place) -> Result<ThingId, ThingError> {
        self.last_id = self.last_id.next();
        self.set(self.last_id, Some(Thing::new(kind, place))).map(|()| self.last_id)
    }

    /// Moves a thing, hands it to a player, or changes its team or its kind. One that is gone is left so.
    pub fn change(
        &mut self,
        id: ThingId,
        change: impl FnOnce(&mut Thing),
    ) -> Result<(), ThingError> {
        let Some((&(mut thing), _)) = self.things.get(id) else { return Ok(()) };
        change(&mut thing);
        self.set(id, Some(thing))
    }

    pub fn remove(&mut self, id: ThingId) {
        self.set(id, None).expect("a removal cannot fail");
    }

    pub fn carried_by(&self, player: PlayerId) -> impl Iterator<Item = ThingId> {
        self.carried.iter().filter(move |&(_, &carrier)| carrier == player).map(|(&id, _)| id)
    }

    /// The things that a body is touching, oldest first.
    pub(super) fn touched_by(&self, body: &Body) -> impl Iterator<Item = ThingId> {
        let near = self.grid.get(&cell_of(body.feet)).into_iter().flatten();
        near.filter(|zone| zone.holds(body)).map(|zone| zone.id)
    }

    pub(super) fn can_be_touched(&self) -> bool {
        !self.grid.is_empty()
    }

    pub(super) fn carriers(&self) -> impl Iterator<Item = PlayerId> {
        self.carried.values().copied()
    }

    pub(super) fn clear(&mut self) {
        let all_unsent = self.all_unsent || !self.things.kinds().is_empty();
        *self = Self { last_id: self.last_id, all_unsent, ..Self::default() };
    }

    /// What clients are to be told in this tick.
    pub(super) fn take_news(&mut self, tick: Tick, rate: TickRate) -> Option<ServerMessage> {
        if std::mem::take(&mut self.all_unsent) {
            (self.unsent, self.is_unsent) = Default::default();
            return Some(ServerMessage::all_of(&self.things));
        }
        let count = self.unsent.len().min(CHANGES_PER_S.div_ceil(rate.hz()) as usize);
        let changed = self.unsent.drain(..count).inspect(|id| _ = self.is_unsent.remove(id));
        let changes =
            Vec::from_iter(changed.map(|id| (id, self.things.get(id).map(|(&own, _)| own))));
        (count > 0).then_some(ServerMessage::ChangedThings(tick, changes))
    }

    fn set(&mut self, id: ThingId, thing: Option<Thing>) -> Result<(), ThingError> {
        let (old, old_zone) = (self.things.get(id).map(|(&old, _)| old), self.zone(id));
        if old == thing {
            return Ok(());
        }
        self.things.set(id, thing)?;
        for cell in old_zone.iter().flat_map(Zone::cells) {
            let zones = self.grid.entry(cell).or_default();
            zones.retain(|zone| zone.id != id);
            if zones.is_empty() {
                self.grid.remove(&cell);
            }
        }
        for (cell, zone) in
            self.zone(id).into_iter().flat_map(|own| own.cells().map(move |cell| (cell, own)))
        {
            let zones = self.grid.entry(cell).or_default();
            zones.insert(zones.partition_point(|other| other.id < id), zone);
        }
        match thing.map(|thing| thing.place) {
            Some(Place::Carried(player)) => self.carried.insert(id, player),
            _ => self.carried.remove(&id),
        };
        // In the order of their first change, so a client's table is never fuller than this one was.
        if self.is_unsent.insert(id) {
            self.unsent.push_back(id);
        }
        // More than this comes only of adding and removing things faster than clients are told.
        self.all_unsent |= self.unsent.len() > 2 * MAX_THINGS;
        Ok(())
    }

    fn zone(&self, id: ThingId) -> Option<Zone> {
        let (thing, kind) = self.things.get(id)?;
        let Place::Resting { feet, .. } = thing.place else { return None };
        Some(Zone { id, feet, touch: kind.touch? })
    }
}

impl Deref for ThingTable {
    type Target = Things;
    fn deref(&self) -> &Things {
        &self.things
    }
}
