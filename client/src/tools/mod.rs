//! The game without a window: `holdover screenshot` and `holdover benchmark`.

mod no_gpu;

mod studio;

mod shoot;

mod rerun;

mod world_times;

mod benchmark;

mod screenshot;

#[cfg(test)]
#[path = "../../tests/pictures/mod.rs"]
mod pictures;

pub(crate) use self::benchmark::Benchmark;
pub(crate) use self::screenshot::Screenshot;
#[cfg(test)]
pub(crate) use self::studio::{Gpu, Studio};
