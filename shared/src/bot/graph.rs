//! A level's navigation mesh, as a server holds it: built once, on the spot or in the background.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use glam::Vec3;

use super::beat::Trodden;
use crate::map::Map;
use crate::nav::{Audit, Mesh};

/// Where a player can get to. Until it is built, bots stand and fight.
pub struct Graph {
    map: Arc<Map>,
    mesh: Arc<OnceLock<Mesh>>,
    trodden: Mutex<Trodden>,
}

impl Graph {
    /// It is built when it is first asked about, or by [`Graph::grow`].
    pub fn new(map: Arc<Map>) -> Self {
        Self { map, mesh: Arc::default(), trodden: Mutex::default() }
    }

    /// One that a thread of its own builds.
    pub fn in_background(map: Arc<Map>) -> Self {
        let graph = Self::new(map.clone());
        let twin = Self { mesh: graph.mesh.clone(), ..Self::new(map) };
        std::thread::spawn(move || _ = twin.whole());
        graph
    }

    /// Builds all of it, whatever the number, and returns that it is whole.
    pub fn grow(&mut self, _places: usize) -> bool {
        self.whole();
        true
    }

    /// Whether each spawn can be reached from every other.
    pub fn connects_the_spawns(&self) -> bool {
        Audit::of(&self.map, self.whole()).is_connected
    }

    /// Of spawns that are cut off, pits with no way out, and pickups and flags that are out of reach.
    pub fn warnings(&self) -> Vec<String> {
        Audit::of(&self.map, self.whole()).faults.into_iter().map(|(_, text)| text).collect()
    }

    /// A PNG file of the level from above, with all of those on it.
    pub fn plan(&self) -> Vec<u8> {
        self.whole().picture(&self.map)
    }

    /// Some 2 m apart, all over the floor that can be reached from a spawn and that leads back to one.
    /// Some are closer to a wall or a ceiling than a standing player fits.
    pub fn places(&self) -> impl Iterator<Item = Vec3> {
        self.whole().places.iter().map(|place| place.feet)
    }

    pub(super) fn mesh(&self) -> Option<&Mesh> {
        self.mesh.get()
    }

    pub(super) fn trodden(&self) -> MutexGuard<'_, Trodden> {
        self.trodden.lock().expect("nothing panics with the lock held")
    }

    fn whole(&self) -> &Mesh {
        self.mesh.get_or_init(|| Mesh::of(&self.map))
    }
}
