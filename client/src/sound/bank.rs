//! The sounds of `assets/sounds`: how loud each is, how far it carries, and which take comes next.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Cursor;
use std::sync::Arc;

use bevy::prelude::*;
use holdover_shared::sim::Design;
use holdover_shared::things;
use include_dir::{Dir, include_dir};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use rodio::Decoder;

use super::mixer::Voice;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../assets/sounds");

/// The most that a pitch strays, as a share.
const DETUNE: f32 = 0.04;
/// In the order of `sim::Design`.
const SHOTS: [&str; 5] = ["shot", "shot_heron", "shot_shrike", "shot_condor", "shot_puffin"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sound {
    Shot(Design),
    FarShot(Design),
    Blast,
    FarBlast,
    Bounce,
    MoverStart,
    MoverStop,
    Draw,
    DryFire,
    Selector,
    MagazineOut,
    MagazineIn,
    Bolt,
    Case,
    /// With the end of its files' names.
    Impact(&'static str),
    Step(&'static str),
    Land,
    TargetRing,
    Hit,
    HeadHit,
    Kill,
    Hurt,
    RadioSwitch,
    Beep,
    Go,
    Foul,
    Finish,
    Thing(things::Sound),
    Wind,
    Tune,
}

impl Sound {
    /// The start of its files' names, its gain, and the metres at which it falls silent.
    fn recipe(self) -> (&'static str, f32, f32) {
        match self {
            Self::Shot(design) => (SHOTS[design as usize], 0.8, 140.0),
            Self::FarShot(design) => (SHOTS[design as usize], 0.8, 400.0),
            Self::Blast => ("blast", 1.0, 160.0),
            Self::FarBlast => ("blast_far", 1.0, 500.0),
            Self::Bounce => ("bounce", 0.6, 35.0),
            Self::MoverStart => ("mover_start", 0.5, 30.0),
            Self::MoverStop => ("mover_stop", 0.5, 30.0),
            Self::Draw => ("draw", 0.25, 8.0),
            Self::DryFire => ("dry_fire", 0.4, 8.0),
            Self::Selector => ("selector", 0.35, 8.0),
            Self::MagazineOut => ("magazine_out", 0.45, 12.0),
            Self::MagazineIn => ("magazine_in", 0.5, 12.0),
            Self::Bolt => ("bolt", 0.5, 12.0),
            Self::Case => ("case", 0.3, 12.0),
            Self::Impact(_) => ("impact_", 0.6, 70.0),
            Self::Step(_) => ("step_", 0.7, 30.0),
            Self::Land => ("land", 0.7, 30.0),
            Self::TargetRing => ("target_ring", 0.7, 300.0),
            Self::Hit => ("hit", 0.4, 1.0),
            Self::HeadHit => ("hit_head", 0.45, 1.0),
            Self::Kill => ("kill", 0.55, 1.0),
            Self::Hurt => ("hurt", 0.7, 1.0),
            Self::RadioSwitch => ("radio_switch", 0.7, 15.0),
            Self::Beep => ("beep", 0.2, 1.0),
            Self::Go => ("go", 0.25, 1.0),
            Self::Foul => ("foul", 0.4, 1.0),
            Self::Finish => ("finish", 0.45, 1.0),
            Self::Thing(sound) => match sound {
                things::Sound::Go => ("go", 0.3, 200.0),
                things::Sound::Foul => ("foul", 0.4, 200.0),
                things::Sound::Fanfare => ("finish", 0.45, 200.0),
                things::Sound::Bell => ("target_ring", 0.7, 200.0),
                things::Sound::Click => ("radio_switch", 0.7, 15.0),
                things::Sound::Thud => ("land", 0.7, 30.0),
                things::Sound::Rattle => ("draw", 0.5, 20.0),
                _ => ("beep", 0.3, 60.0),
            },
            Self::Wind => ("wind", 0.1, 1.0),
            Self::Tune => ("tune", 0.5, 24.0),
        }
    }

    fn name(self) -> Cow<'static, str> {
        match self {
            Self::Impact(ending) | Self::Step(ending) => [self.recipe().0, ending].concat().into(),
            Self::FarShot(_) => [self.recipe().0, "_far"].concat().into(),
            _ => self.recipe().0.into(),
        }
    }
}

#[derive(Resource)]
pub(super) struct Bank {
    /// The one that was played last comes first.
    takes: BTreeMap<&'static str, Vec<Arc<[f32]>>>,
    dice: Pcg32,
}

impl Default for Bank {
    fn default() -> Self {
        let mut takes = BTreeMap::<_, Vec<_>>::new();
        for file in FILES.files() {
            let name = file.path().to_str().and_then(|name| name.rsplit_once('-'));
            let samples =
                Decoder::new_wav(Cursor::new(file.contents())).expect("it is ours").collect();
            takes
                .entry(name.expect("a sound's file is NAME-TAKE.wav").0)
                .or_default()
                .push(samples);
        }
        Self { takes, dice: Pcg32::seed_from_u64(0) }
    }
}

impl Bank {
    /// Never the same take twice running, and each time at a slightly different pitch.
    pub(super) fn varied(&mut self, sound: Sound, at: Option<Vec3>) -> Voice {
        let takes = self.takes.get_mut(&*sound.name()).expect("every sound has a file");
        if takes.len() > 1 {
            let next = self.dice.random_range(1..takes.len());
            takes.swap(0, next);
        }
        Voice { pitch: 1.0 + self.dice.random_range(-DETUNE..DETUNE), ..self.plain(sound, at) }
    }

    pub(super) fn plain(&self, sound: Sound, at: Option<Vec3>) -> Voice {
        let ((_, gain, reach), samples) = (sound.recipe(), self.takes[&*sound.name()][0].clone());
        let place = at.map(|at| (at, reach));
        Voice { samples, gain, place, cover: 0.0, pitch: 1.0, played_s: 0.0 }
    }
}
