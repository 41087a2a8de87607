//! What a client is not told of a world, and what it hears in its place.

use glam::{IVec3, Vec3};

use super::Malformed;
use super::bits::{Reader, Writer};
use crate::sim::PlayerId;
use crate::time::Tick;

/// A noise comes from the middle of a cube of this side, in metres.
const NOISE_CELL_M: f32 = 2.0;
/// The most noises in a snapshot.
const MAX_NOISES: usize = 16;
/// In the order of their numbers on the wire. A shot's is its weapon's slot past them.
const SOURCES: [Source; 3] = [Source::Step, Source::Landing, Source::Blast];

/// The default one hides nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Veil {
    /// A bit for each player who is hidden, by slot.
    pub players: u128,
    /// Those of their projectiles that are not, each by its shooter and shot, in order.
    pub glimpsed: Vec<(PlayerId, Tick)>,
    /// The first sixteen are sent.
    pub noises: Vec<Noise>,
}

impl Veil {
    pub fn over(players: u128) -> Self {
        Self { players, ..Self::default() }
    }

    pub fn hides(&self, id: PlayerId) -> bool {
        self.players.checked_shr(id.0.into()).is_some_and(|rest| rest & 1 == 1)
    }
}

/// A sound from someone or something hidden. It does not tell whose it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    source: Source,
    cell: IVec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Source {
    Step,
    Landing,
    Blast,
    /// With its weapon's slot.
    Shot(u8),
}

impl Noise {
    pub fn new(source: Source, at: Vec3) -> Self {
        Self { source, cell: (at / NOISE_CELL_M).floor().as_ivec3() }
    }

    pub fn source(self) -> Source {
        self.source
    }

    /// To the nearest 2 m.
    pub fn place(self) -> Vec3 {
        (self.cell.as_vec3() + 0.5) * NOISE_CELL_M
    }

    pub(super) fn put_all(out: &mut Writer, noises: &[Self]) {
        out.count(noises.len().min(MAX_NOISES) as u32, 0);
        for &Self { source, cell } in noises.iter().take(MAX_NOISES) {
            let number = match source {
                Source::Shot(slot) => SOURCES.len() + usize::from(slot),
                _ => SOURCES.iter().take_while(|&&other| other != source).count(),
            };
            out.count(number as u32, 2);
            out.signed(cell.x, 4);
            out.signed(cell.y, 0);
            out.signed(cell.z, 4);
        }
    }

    pub(super) fn take_all(bits: &mut Reader) -> Result<Vec<Self>, Malformed> {
        let noises = (0..bits.length(0, MAX_NOISES)?).map(|_| {
            let number = bits.length(2, u8::MAX.into())?;
            let shot = || Source::Shot((number - SOURCES.len()) as u8);
            let source = SOURCES.get(number).copied().unwrap_or_else(shot);
            Ok(Self { source, cell: IVec3::new(bits.signed(4)?, bits.signed(0)?, bits.signed(4)?) })
        });
        noises.collect()
    }
}
