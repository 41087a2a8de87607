//! What the first release offered and has a successor now. Programs written against it still build.

use holdover_shared::files::{FileError, Loaded, Recipe};

use crate::config::Config;

impl Config {
    #[doc(hidden)]
    #[deprecated = "it holds every map in memory: use `Config::check`, or load each `Recipe`"]
    pub fn load_levels(&self) -> Result<Vec<Loaded>, FileError> {
        self.turns()
            .into_iter()
            .map(|turn| Recipe { map: turn.map, ..self.recipe() }.load())
            .collect()
    }
}
