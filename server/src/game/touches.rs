//! How players meet things: by touching, using and dropping them.

use holdover_shared::sim::PlayerId;
use holdover_shared::things::{Place, ThingId};

use super::{Game, MatchEvent, Player};

impl Game {
    /// The living who were touching a thing at the end of the last tick.
    pub fn touching(&self, thing: ThingId) -> impl Iterator<Item = &Player> {
        self.players().filter(move |player| player.state.alive && player.touching.contains(&thing))
    }

    pub(super) fn find_touches(&mut self) {
        let absent = |id: &PlayerId| self.player(*id).is_none_or(|player| !player.state.alive);
        for id in Vec::from_iter(self.things.carriers().filter(absent)) {
            self.drop_things(id);
        }
        let (possible, mut now) = (self.things.can_be_touched(), Vec::new());
        for (&id, player) in &mut self.players {
            if possible && player.state.alive {
                now.extend(self.things.touched_by(&player.state.body));
            }
            let new = now.iter().filter(|thing| player.touching.binary_search(thing).is_err());
            self.events.extend(new.map(|&thing| MatchEvent::Touched { player: id, thing }));
            std::mem::swap(&mut player.touching, &mut now);
            now.clear();
        }
    }

    /// Does nothing unless the player is alive and beside a thing that can be used.
    pub(crate) fn use_thing(&mut self, id: PlayerId, thing: ThingId) {
        let Some((player, (row, kind))) = self.player(id).zip(self.things.get(thing)) else {
            return;
        };
        if let Place::Resting { feet, .. } = row.place
            && kind.prompt.is_some()
            && player.reaches(&self.rules.map, kind.middle(feet))
        {
            self.events.push_back(MatchEvent::Used { player: id, thing });
        }
    }

    /// What a player carries is left where they are.
    pub(super) fn drop_things(&mut self, id: PlayerId) {
        let feet = self.player(id).map_or(self.rules.map.spawns[0].at, |own| own.state.body.feet);
        for thing in Vec::from_iter(self.things.carried_by(id)) {
            match self.things.change(thing, |thing| thing.place = Place::at(feet)) {
                Ok(()) => self.events.push_back(MatchEvent::Dropped { player: id, thing }),
                Err(_) => self.things.remove(thing),
            }
        }
    }
}
