//! The hot paths of a match of 64 on `arena`: `cargo bench -p holdover-tests`.

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use criterion::{Criterion, criterion_group, criterion_main};
use glam::Vec3;
use holdover_server::{Config, Host, Output, PeerId};
use holdover_shared::files::Shelf;
use holdover_shared::link::{Faults, Wire};
use holdover_shared::map::{ModeName, Ray};
use holdover_shared::protocol::{Hello, Input, Packet, Part, Snapshot, World};
use holdover_shared::replica::{Intent, Replica};
use holdover_shared::sim::{Buttons, Command};
use holdover_shared::time::ViewTime;
use holdover_shared::view::Scene;
use holdover_tests::pilots::{Pilot, Roamer};

const TICK: Duration = Duration::from_nanos(7_812_500);
/// The age of a baseline at a round trip of 100 ms, in ticks.
const AGE: u32 = 14;

/// 63 bots, and one roaming client with a round trip of 150 ms and a frame for each tick.
struct Match {
    host: Host,
    peer: PeerId,
    replica: Replica,
    shelf: Shelf,
    pilot: Roamer,
    wires: [Wire<Packet>; 2],
    now: Duration,
    /// The server is sent other commands than were predicted, so that every snapshot is a correction.
    misled: bool,
}

impl Match {
    fn new(misled: bool) -> Self {
        let mut config = Config::default();
        (config.map, config.mode) = ("arena".into(), Some(ModeName::Range));
        (config.bots, config.max_players) = (63, 64);
        let mut host = Host::new(config, 1).expect("it is built in");
        let shelf = Shelf::holding(host.level().bundle.id, host.level().rules.map.clone());
        let (now, replica) = (Duration::ZERO, Replica::new(&Hello::default()));
        let wires = [1, 2].map(|seed| Wire::new(Faults::new(150, 0, 0.0), seed));
        let (peer, pilot) = (host.connect(now), Roamer::new(1));
        let mut game = Self { host, peer, replica, shelf, pilot, wires, now, misled };
        (0..1280).for_each(|_| _ = game.tick());
        game
    }

    /// Returns what the client's netcode took.
    fn tick(&mut self) -> Duration {
        self.now += TICK;
        let (now, [up, down]) = (self.now, &mut self.wires);
        while let Some((_, packet)) = up.receive(now) {
            self.host.handle_packet(now, self.peer, &packet);
        }
        self.host.advance(now);
        while let Some(Output::Send(_, packet)) = self.host.poll_output() {
            down.send(now, 0, packet);
        }
        let steer = |view: &Arc<_>| self.pilot.steer(view, TICK.as_secs_f32());
        let intent = self.replica.view().map_or(Intent::default(), steer);

        let start = Instant::now();
        while let Some((_, packet)) = down.receive(now) {
            self.replica.handle_packet(now, &packet).expect("the host is honest");
        }
        self.shelf.serve(&mut self.replica).expect("it has the map");
        self.replica.advance(now, &intent);
        let spent = start.elapsed();

        while let Some(mut packet) = self.replica.poll_transmit() {
            if let (Packet::Datagram(bytes), true) = (&mut packet, self.misled) {
                let mut input = Input::decode(bytes, self.host.tick()).expect("it is our own");
                input.commands.iter_mut().for_each(|command| command.aim.yaw ^= 1);
                *bytes = input.encode();
            }
            up.send(now, 0, packet);
        }
        spent
    }

    /// The time of this many of the client's frames: if it is misled, of those with a correction.
    fn frames(&mut self, count: u64) -> Duration {
        let frames = std::iter::repeat_with(|| {
            let (before, spent) = (self.replica.stats().corrections, self.tick());
            (!self.misled || self.replica.stats().corrections > before).then_some(spent)
        });
        frames.flatten().take(count as usize).sum()
    }

    fn snapshot(&self, age: u32) -> Snapshot {
        let tick = self.host.tick() - i64::from(age);
        let scene = self.host.scene(ViewTime::at(tick)).expect("it is recent");
        let world = Arc::new(World::new(scene.figures, scene.targets));
        Snapshot { tick, consumed: tick, received: tick, world, ..Snapshot::default() }
    }
}

fn server(criterion: &mut Criterion) {
    let game = Match::new(false);
    let (rules, old, new) = (&game.host.level().rules, game.snapshot(AGE), game.snapshot(0));
    let living = game.host.players().values().filter(|player| player.state.alive);
    let living = Vec::from_iter(living.map(|player| (player.standing.id, player.state)));
    let mut players = living.iter().cycle().copied();

    criterion.bench_function("movement: one step", |bencher| {
        bencher.iter(|| {
            let (_, mut state) = players.next()?;
            let (life, aim, buttons) = (state.life, state.aim, Buttons::NONE);
            let command = Command { life, aim, buttons, forward: 127, ..Command::default() };
            state.step(rules, Some(&command));
            Some(state)
        });
    });
    let encode = || new.world.encode(black_box(&old.world), TICK * AGE);
    criterion.bench_function("snapshot: encode a world", |bencher| bencher.iter(encode));
    let part = Part::decode(&new.encode(Some(&old), &encode())[0], new.tick).expect("it is sound");
    criterion.bench_function("snapshot: decode", |bencher| {
        bencher
            .iter(|| Snapshot::decode(new.tick, &part.payload, Some(&old)).expect("it is whole"));
    });
    criterion.bench_function("rewind: one shot", |bencher| {
        bencher.iter(|| {
            let [(shooter, state), (_, victim)] = [players.next()?, players.next()?];
            let origin = state.body.eye();
            let direction = (victim.body.feet + Vec3::Y - origin).normalize();
            let time = ViewTime { from: old.tick, to: new.tick, fraction: 99 };
            let scene = Scene::between(&old.world, &new.world, time);
            Some(scene.trace(rules, shooter, Ray { origin, direction }, 400.0))
        });
    });
}

fn client(criterion: &mut Criterion) {
    for (name, misled) in [("client: a frame", false), ("client: a frame with a replay", true)] {
        let mut game = Match::new(misled);
        criterion.bench_function(name, |bencher| bencher.iter_custom(|count| game.frames(count)));
    }
}

criterion_group!(benches, server, client);
criterion_main!(benches);
