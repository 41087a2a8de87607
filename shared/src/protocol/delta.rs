//! A world on the wire, as its difference from an earlier one.
//!
//! The first release's layout goes column by column, so it is coded anew for each client from whom
//! anyone is hidden. Later clients get the players as [`Rows`], and the noises after them.

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::Duration;

use glam::{IVec3, Vec3};

use super::bits::{Reader, Snippets, Writer};
use super::motion::Motion;
use super::rows::Rows;
use super::table::Table;
use super::{Capabilities, Malformed, Noise, Veil, World};
use crate::sim::{Leg, MAX_PLAYERS, PlayerId};
use crate::time::Tick;

/// The byte before a world's [`Motion`].
const MOTION_SECTION: u8 = 1;
/// In place of the number of players: they come as rows.
const AS_ROWS: u32 = MAX_PLAYERS as u32 + 1;

/// What all clients with the same baseline share of the work of coding a world.
pub struct Delta {
    world: Arc<World>,
    baseline: Arc<World>,
    age: Duration,
    /// With the targets.
    rows: OnceCell<(Rows, Snippets)>,
    columns: OnceCell<Vec<u8>>,
}

impl Delta {
    /// `baseline` is `age` older.
    pub fn new(world: Arc<World>, baseline: Arc<World>, age: Duration) -> Self {
        Self { world, baseline, age, rows: OnceCell::new(), columns: OnceCell::new() }
    }

    /// For a client that is behind `veil`, and was behind `old` in the baseline.
    pub fn encode(&self, capabilities: Capabilities, veil: &Veil, old: &Veil) -> Vec<u8> {
        let Self { world, baseline, age, .. } = self;
        if !capabilities.has(Capabilities::VEILS) {
            return match veil.players | old.players {
                0 => self.columns.get_or_init(|| world.encode(baseline, *age)).clone(),
                _ => world.behind(veil).encode(&baseline.behind(old), *age),
            };
        }
        let (mut out, millis) = (Writer::default(), age.as_millis() as u32);
        let (players, targets) = self.rows.get_or_init(|| {
            let mut targets = Snippets::default();
            targets.add(|out| world.targets.put(out, &baseline.targets, 0.0));
            (Rows::new(&world.players, &baseline.players, millis as f32 / 1000.0), targets)
        });
        out.count(millis, 5);
        out.count(AS_ROWS, 4);
        players.put(&mut out, &world.players, [veil.players, old.players]);
        Noise::put_all(&mut out, &veil.noises);
        targets.put(&mut out, 0);
        let eyes = |id| if veil.hides(id) { IVec3::ZERO } else { world.eye_steps(id) };
        with_motion(out, [&world.motion.behind(veil), &baseline.motion.behind(old)], &eyes)
    }
}

fn with_motion(
    tables: Writer,
    [motion, baseline]: [&Motion; 2],
    eyes: &dyn Fn(PlayerId) -> IVec3,
) -> Vec<u8> {
    let mut bytes = tables.finish();
    if !motion.is_empty() {
        let mut out = Writer::default();
        out.put(MOTION_SECTION.into(), 8);
        motion.put(&mut out, baseline, eyes);
        bytes.extend(out.finish());
    }
    bytes
}

impl World {
    /// The difference from `baseline`, which is `age` older, as every release reads it.
    pub fn encode(&self, baseline: &World, age: Duration) -> Vec<u8> {
        let (mut out, millis) = (Writer::default(), age.as_millis() as u32);
        out.count(millis, 5);
        self.players.put(&mut out, &baseline.players, millis as f32 / 1000.0);
        self.targets.put(&mut out, &baseline.targets, 0.0);
        with_motion(out, [&self.motion, &baseline.motion], &|id| self.eye_steps(id))
    }

    /// In either layout, with the bytes that follow it.
    pub(super) fn decode<'a>(
        tick: Tick,
        bytes: &'a [u8],
        baseline: &World,
    ) -> Result<(Self, &'a [u8]), Malformed> {
        let mut bits = Reader::new(bytes);
        let (seconds, mut ahead) = (bits.count(5)? as f32 / 1000.0, bits.clone());
        let (players, noises) = if ahead.count(4)? == AS_ROWS {
            bits = ahead;
            (Rows::take(&mut bits, &baseline.players, seconds)?, Noise::take_all(&mut bits)?)
        } else {
            (Table::take(&mut bits, &baseline.players, seconds)?, Vec::new())
        };
        let targets = Table::take(&mut bits, &baseline.targets, 0.0)?;
        let (world, rest) = (Self { players, targets, noises, ..Self::default() }, bits.rest());
        let Some(mut bits) = rest.strip_prefix(&[MOTION_SECTION]).map(Reader::new) else {
            return Ok((world, rest));
        };
        let motion = Motion::take(&mut bits, tick, &baseline.motion, &|id| world.eye_steps(id))?;
        Ok((Self { motion, ..world }, bits.rest()))
    }

    /// A new leg is sent as its way from there.
    pub(super) fn eye_steps(&self, id: PlayerId) -> IVec3 {
        Leg::steps_to(self.figure(id).map_or(Vec3::ZERO, |figure| figure.pose.eye()))
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use rand::{Rng, SeedableRng};

    use super::*;
    use crate::protocol::{Figure, Source};
    use crate::sim::{Pose, RUN_SPEED, skeleton};

    #[test]
    fn a_client_of_either_kind_decodes_just_what_its_veils_let_through() {
        let mut dice = rand_pcg::Pcg32::seed_from_u64(1);
        for capabilities in [Capabilities::default(), Capabilities::OURS] {
            let mut figures = Vec::from_iter(
                (0..MAX_PLAYERS as u8)
                    .map(|slot| Figure { id: PlayerId(slot), ..Figure::default() }),
            );
            let (mut baseline, mut old, mut known) =
                (Arc::default(), Veil::default(), World::default());
            for _ in 0..200 {
                let unrest = dice.random::<f64>().powi(3);
                for figure in &mut figures {
                    if dice.random_bool(unrest) {
                        let Pose { feet, yaw, pace, .. } = &mut figure.pose;
                        (*feet, *yaw, *pace) =
                            (*feet + Vec3::from_array(dice.random()), dice.random(), dice.random());
                        figure.life = dice.random();
                    }
                }
                let playing = figures.iter().copied().filter(|_| dice.random_bool(0.9));
                let world = Arc::new(World::new(playing, []));
                let mut veil =
                    Veil::over(old.players ^ (dice.random::<u128>() & dice.random::<u128>()));
                veil.noises.push(Noise::new(Source::Shot(2), Vec3::new(-31.0, 1.0, 7.0)));

                let delta = Delta::new(world.clone(), baseline, Duration::from_millis(100));
                let bytes = delta.encode(capabilities, &veil, &old);
                known = World::decode(Tick(0), &bytes, &known).unwrap().0;
                assert!(known.figures().eq(world.figures().filter(|own| !veil.hides(own.id))));
                assert_eq!(known.noises == veil.noises, capabilities == Capabilities::OURS);
                (baseline, old) = (world, veil);
            }
        }
    }

    #[test]
    fn players_who_run_straight_on_cost_under_two_bytes_each_after_a_long_round_trip() {
        let after = |seconds: f32| {
            let runner = |slot: u8| {
                let heading = f32::from(slot) * TAU / 128.0;
                let feet =
                    Vec3::new(libm::sinf(heading), 0.0, libm::cosf(heading)) * -RUN_SPEED * seconds;
                let gait = TAU * seconds / skeleton::cycle_s(1.0);
                let pose = Pose { feet, heading, gait, pace: 1.0, ..Pose::default() };
                Figure { id: PlayerId(slot), alive: true, pose, ..Figure::default() }
            };
            World::new((0..100).map(runner), [])
        };
        let bytes = after(1.2).encode(&after(1.0), Duration::from_millis(200));
        assert!(bytes.len() < 200, "{}", bytes.len());
        assert_eq!(World::decode(Tick(0), &bytes, &after(1.0)), Ok((after(1.2), &[][..])));
    }
}
