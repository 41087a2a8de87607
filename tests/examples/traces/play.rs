//! Scripted players run the shared rules, with no server or client between them and the result.

use std::collections::BTreeSet;

use glam::Vec3;
use holdover_shared::protocol::{Figure, Input, Own, Snapshot, Verdict, World};
use holdover_shared::sim::target::{self, TargetPose};
use holdover_shared::sim::{
    Buttons, Command, PlayerState, Round, Rules, Sight, Stamp, Victim, hitbox,
};
use holdover_shared::time::{PredictedTime, Tick, ViewTime};
use holdover_shared::view::Scene;

use crate::actor::{Actor, PLAYERS};
use crate::digest::Digest;

const SECONDS: i64 = 120;
const LIFE_S: i64 = 8;

/// Of one second. They are apart so that a difference says where to look.
#[derive(Default)]
struct Digests {
    bodies: Digest,
    weapons: Digest,
    hitboxes: Digest,
    targets: Digest,
    shots: Digest,
    wire: Digest,
}

pub(crate) struct Play<'a> {
    rules: &'a Rules,
    tick: Tick,
    digests: Digests,
    /// Each kind of thing that has happened.
    pub(crate) covered: BTreeSet<String>,
}

impl<'a> Play<'a> {
    pub(crate) fn new(rules: &'a Rules) -> Self {
        Self { rules, tick: Tick(0), digests: Digests::default(), covered: BTreeSet::new() }
    }

    /// A line for each second.
    pub(crate) fn trace(&mut self) -> Vec<String> {
        let hz = i64::from(self.rules.rate.hz());
        let mut actors = Vec::from_iter((0..PLAYERS).map(|id| Actor::new(id, hz)));
        let (mut worlds, mut lines) = ([World::default(), World::default()], Vec::new());
        for tick in (1..=SECONDS * hz).map(Tick) {
            self.tick = tick;
            let view = ViewTime { from: tick - 2, to: tick - 1, fraction: (tick.0 * 37) as u8 };
            let stamp = Stamp { own: PredictedTime(PredictedTime::at(tick - 1).0 - 77), view };
            let scene = Scene::between(&worlds[0], &worlds[1], view);
            self.note_scene(&scene);
            let verdicts = actors.iter_mut().map(|actor| self.act(actor, &scene, stamp));
            let verdicts = Vec::from_iter(verdicts);
            let figures = actors.iter().map(|actor| Figure::of(actor.id, &actor.state));
            let world = World::new(figures, self.target_poses());
            for (actor, verdict) in actors.iter_mut().zip(verdicts) {
                self.note_wire(actor, &world, verdict, stamp);
            }
            worlds = [std::mem::take(&mut worlds[1]), world];
            if tick.0 % hz == 0 {
                let Digests { bodies, weapons, hitboxes, targets, shots, wire } =
                    std::mem::take(&mut self.digests);
                lines.push(format!(
                    "{} s: bodies {bodies} weapons {weapons} hitboxes {hitboxes} \
                     targets {targets} shots {shots} wire {wire}",
                    tick.0 / hz
                ));
            }
        }
        lines
    }

    /// Each stands for three seconds in four, and rides to and fro.
    fn target_poses(&self) -> impl Iterator<Item = TargetPose> {
        let seconds = self.tick.0 as f32 / self.rules.rate.hz() as f32;
        (0..self.rules.map.targets.len()).map(move |index| {
            let cycles = (seconds + index as f32) / 4.0;
            let swing = (cycles.fract() * 2.0 - 1.0).abs();
            TargetPose { down: (swing * 4.0 - 3.0).max(0.0), travel: swing, rises: cycles as u8 }
        })
    }

    fn act(&mut self, actor: &mut Actor, scene: &Scene, stamp: Stamp) -> Option<Verdict> {
        let rules = self.rules;
        if (self.tick.0 - 1) % (LIFE_S * i64::from(rules.rate.hz())) == 0 {
            actor.spawn(rules);
        }
        let (before, command) = (actor.state, actor.steer(rules, scene, stamp));
        let arrived = actor.roll(100) > 0;
        let round = actor.state.step(rules, arrived.then_some(&command));
        let verdict = round.map(|round| self.shoot(actor, scene, round, command.sight.unwrap()));
        actor.trail.record(self.tick, &actor.state);
        self.note_state(&before, &actor.state, &command);
        verdict
    }

    fn shoot(&mut self, actor: &Actor, scene: &Scene, round: Round, sight: Sight) -> Verdict {
        let (weapon, digest) = (actor.state.weapon, &mut self.digests.shots);
        let (spec, mut hits) = (self.rules.weapon(weapon.slot), Vec::new());
        self.covered.insert(format!("{} in {:?}", spec.name, weapon.mode));
        for ray in actor.trail.at(sight.stamp.own).bullets(sight.aim, round) {
            let impact = scene.trace(self.rules, actor.id, ray, spec.range);
            digest.points([ray.origin, ray.direction, ray.at(impact.distance)]);
            digest
                .points(impact.hole(actor.id, self.tick).iter().flat_map(|h| [h.point, h.normal]));
            let Some(hit) = impact.hit else { continue };
            digest.bytes(&[spec.damage.to(hit.zone, impact.distance)]);
            self.covered.insert(match hit.victim {
                Victim::Player(_) => format!("player's {:?}", hit.zone),
                Victim::Target(index) => {
                    format!(
                        "{:?}'s {:?}",
                        self.rules.map.targets[usize::from(index)].kind,
                        hit.zone
                    )
                }
            });
            hits.push(hit);
        }
        Verdict { shot: self.tick, hits, rewind_ms: 40, clamped: false, void: None }
    }

    fn note_state(&mut self, before: &PlayerState, state: &PlayerState, command: &Command) {
        let (PlayerState { body, weapon, .. }, digests) = (state, &mut self.digests);
        let spec = self.rules.weapon(weapon.slot);
        digests.bodies.points([body.feet, body.velocity, body.eye()]);
        digests.bodies.numbers([body.crouch, body.gait, body.air, body.grounded.into()]);
        digests.weapons.numbers([
            weapon.kick.x,
            weapon.kick.y,
            weapon.sights,
            weapon.rounds.into(),
        ]);
        digests.weapons.numbers([weapon.spread(spec, body), weapon.lowered(spec)]);
        digests.weapons.numbers(weapon.reloading(spec));

        let (rise, walked) =
            (body.feet.y - before.body.feet.y, before.body.grounded && body.grounded);
        let stuck = body.crouch == 1.0 && !command.buttons.has(Buttons::CROUCH);
        let happened = [
            ("jump", !body.grounded && body.velocity.y > 0.0),
            ("long fall", body.velocity.y < -20.0),
            ("stair", walked && rise > 0.1 && body.eye_lag < -0.1),
            ("slope", walked && rise > 0.005 && body.eye_lag == 0.0),
            ("crouch under a roof", stuck),
            ("reload", weapon.reloading(spec).is_some()),
            ("sights", weapon.sights == 1.0),
            ("countdown", state.waiting > 0),
            ("rooted", body.rooted),
        ];
        self.covered
            .extend(happened.iter().filter(|(_, did)| *did).map(|(what, _)| (*what).into()));
    }

    fn note_scene(&mut self, scene: &Scene) {
        for limb in scene.figures.iter().flat_map(|figure| hitbox::limbs(&figure.pose)) {
            self.digests.hitboxes.points([limb.from, limb.to, Vec3::splat(limb.radius)]);
        }
        for (target, pose) in self.rules.map.targets.iter().zip(&scene.targets) {
            let placement = pose.placement(target);
            let corners = target::faces(target.kind).iter().flat_map(|(_, corners)| corners);
            self.digests.targets.points(corners.map(|&corner| placement.transform_point3(corner)));
        }
    }

    /// The snapshot holds the owner's whole state, with the fields that are private.
    fn note_wire(
        &mut self,
        actor: &mut Actor,
        world: &World,
        verdict: Option<Verdict>,
        shown: Stamp,
    ) {
        let tick = self.tick;
        let snapshot = Snapshot {
            tick,
            consumed: tick,
            received: tick + 2,
            own: Own { serial: tick.0 as u16, missed: 3, health: 80, state: actor.state },
            verdicts: Vec::from_iter(verdict),
            world: world.clone().into(),
        };
        let (baseline, empty) = (actor.sent.as_ref(), World::default());
        let age = self.rules.rate.start_of(Tick(baseline.map_or(0, |old| tick - old.tick)));
        let delta = world.encode(baseline.map_or(&empty, |old| &old.world), age);
        snapshot.encode(baseline, &delta).iter().for_each(|part| self.digests.wire.bytes(part));
        let input = Input { ack: tick - 3, shown, newest: tick, commands: vec![actor.command; 2] };
        self.digests.wire.bytes(&input.encode());
        if actor.roll(4) == 0 {
            actor.sent = Some(snapshot);
        }
    }
}
