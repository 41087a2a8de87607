//! Rockets hit what their shooters saw them hit, fly smoothly on their screens, and cost little.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3};
use holdover_server::parts::Spawning;
use holdover_server::{Damage, Fired, Game, Mode};
use holdover_shared::files::Loaded;
use holdover_shared::map::facing;
use holdover_shared::protocol::{Figure, Phase};
use holdover_shared::replica::{Intent, Projectile};
use holdover_shared::sim::{Buttons, PlayerId, RUN_SPEED, Victim};
use holdover_shared::time::Tick;
use holdover_shared::view::View;

use super::{crew, measured_match};
use crate::pilots::{Pilot, Roamer};
use crate::{Stage, Who};

const LAUNCHERS: &str = include_str!("../../../assets/launchers.toml");
/// How often the shooters' frames are looked at, in seconds.
const GLANCE_S: f64 = 0.004;
/// From how near and how far a gunner fires, in metres.
const RANGE_M: std::ops::Range<f32> = 5.0..18.0;

/// What each shooter's shot struck.
type Strikes = Arc<Mutex<BTreeMap<(PlayerId, Tick), Victim>>>;

/// Blasts push, but harm nobody, so that no rocket is spent on the dead.
struct Sparring(Strikes);

impl Mode for Sparring {
    fn begin(&mut self, game: &mut Game) {
        game.life = Default::default();
        (0..=u8::MAX).for_each(|index| game.hold_target(index, Some(false)));
    }

    fn spawn(&mut self, game: &mut Game, player: PlayerId) {
        Spawning::default().spawn(game, player);
        game.player_mut(player).into_iter().for_each(|own| own.shielded_until = Tick::default());
    }

    fn adjust_damage(&mut self, _: &Game, damage: &mut Damage) {
        damage.amount = 0;
    }

    fn fired(&mut self, _: &mut Game, fired: &Fired) {
        let hit = fired.bullets[0]
            .hit
            .filter(|hit| matches!(hit.victim, Victim::Target(_)) || fired.hits.contains(hit));
        let strike = hit.map(|hit| ((fired.shooter, fired.shot), hit.victim));
        self.0.lock().expect("nothing panics with the lock held").extend(strike);
    }
}

/// The level stays, and everyone carries the launchers alone, with the rockets in hand.
fn arm(stage: &mut Stage) -> Result<()> {
    stage.host(|host| {
        let Loaded { bundle, rules, .. } = host.level().clone();
        host.change_level(Loaded::build(bundle, Some(LAUNCHERS), rules.rate)?);
        Ok(())
    })
}

/// It runs about, and fires at where the nearest player in sight will be if they keep their course.
fn gunner(seed: u64) -> impl Pilot {
    let mut legs = Roamer::new(seed).unarmed();
    move |view: &View, dt: f32| {
        let (intent, eye) = (legs.steer(view, dt), view.eye.position);
        let speed = view.weapon().projectile.map_or(f32::MAX, |own| own.speed);
        let lead = |Figure { pose, .. }: &Figure| {
            let velocity = facing(Vec2::X * pose.heading) * Vec3::NEG_Z * pose.pace * RUN_SPEED;
            pose.feet + Vec3::Y * 0.8 + velocity * pose.feet.distance(eye) / speed
        };
        let marks = view.others().map(lead).filter(|mark| view.terrain().is_clear(eye, *mark));
        let far_enough = marks.filter(|mark| mark.distance(eye) > RANGE_M.start);
        let Some(mark) = far_enough.min_by(|a, b| a.distance(eye).total_cmp(&b.distance(eye)))
        else {
            return intent;
        };
        let (turn, is_near) = (view.turn_towards(mark), RANGE_M.contains(&mark.distance(eye)));
        let pressed = Buttons::FIRE.when(is_near && turn.length() < 0.02);
        Intent { turn, pressed, walk: if is_near { intent.walk } else { Vec2::Y }, ..intent }
    }
}

pub(super) fn projectiles(stage: &mut Stage) -> Result<()> {
    let strikes = Strikes::default();
    let mode = Sparring(strikes.clone());
    arm(stage)?;
    stage.host(|host| host.set_mode(mode));
    let everyone = stage.join_all(|_| {})?;
    stage.run(2.5);
    stage.measure();
    crew(stage, &everyone, gunner);
    let largest_jump = watch_flights(stage, &everyone);
    stage.cease_fire();
    stage.until("the last rocket has gone off", |stage| {
        everyone.iter().all(|&who| stage[who].frame().projectiles.is_empty())
    })?;
    stage.settle()?;

    let strikes = strikes.lock().expect("nothing panics with the lock held");
    let (mut seen, mut gaps) = (BTreeSet::new(), Vec::new());
    for client in everyone.iter().map(|&who| &stage[who]) {
        for (blast, feet) in client.blasts.iter().filter(|(blast, _)| blast.direct) {
            let name = (blast.shooter, blast.shot);
            seen.extend((blast.shooter == client.id()).then_some(name));
            gaps.extend(
                (strikes.get(&name) == Some(&Victim::Player(client.id())))
                    .then(|| (blast.at - feet).with_y(0.0).length()),
            );
        }
    }
    // A frame does not tell a player from a fallen target, and only players count.
    seen.retain(|name| !matches!(strikes.get(name), Some(Victim::Target(_))));
    let confirmed = seen.iter().filter(|name| strikes.contains_key(name)).count();
    gaps.sort_by(f32::total_cmp);
    stage.notes.extend([
        ("direct_hits_seen", seen.len() as f64),
        ("direct_hits_confirmed", confirmed as f64),
        ("largest_jump_m", largest_jump.into()),
        ("target_gap_m_p50", gaps.get(gaps.len() / 2).copied().unwrap_or_default().into()),
    ]);
    let figures = stage.figures();
    ensure!(!seen.is_empty(), "nobody saw a direct hit");
    // A short run has too few hits to tell one in a hundred.
    let missed = seen.len() - confirmed;
    ensure!(
        missed <= (seen.len() / 100).max(1),
        "{missed} of {} direct hits were none",
        seen.len()
    );
    ensure!(figures.corrections + figures.disconnects == 0, "{figures:?}");
    Ok(())
}

/// Plays for the setup's length. Returns the farthest that a shooter's own rocket strayed from its course
/// between two frames, in metres.
fn watch_flights(stage: &mut Stage, everyone: &[Who]) -> f32 {
    let (mut last, mut largest) = (BTreeMap::<_, Vec<Projectile>>::new(), 0.0_f32);
    let end = stage.now().as_secs_f64() + stage.setup.seconds;
    while stage.now().as_secs_f64() < end {
        stage.run(GLANCE_S);
        for &who in everyone {
            let frame = stage[who].frame();
            let own = Vec::from_iter(
                frame.projectiles.iter().filter(|own| own.shooter == frame.me).copied(),
            );
            for was in last.insert(who, own.clone()).unwrap_or_default() {
                for is in own.iter().filter(|is| is.shot == was.shot) {
                    let expected = was.position + was.velocity * (is.age_s - was.age_s);
                    largest = largest.max(is.position.distance(expected));
                }
            }
        }
    }
    largest
}

/// The same deathmatch on the arena, first with the rifle and then with rockets.
pub(super) fn barrage(stage: &mut Stage) -> Result<()> {
    let mut bytes = [0.0; 2];
    for (has_rockets, bytes) in [false, true].into_iter().zip(&mut bytes) {
        stage.restart(|server| {
            (server.map, server.deathmatch.warm_up_seconds) = ("arena".into(), 0.0);
            server.deathmatch.frag_limit = 0;
            server.set_mode(Some("deathmatch"));
        })?;
        if has_rockets {
            arm(stage)?;
        }
        let everyone = stage.join_all(|_| {})?;
        crew(stage, &everyone, Roamer::new);
        stage.until("the match starts", |stage| {
            stage[everyone[0]].view().status.phase == Phase::Playing
        })?;
        measured_match(stage);
        *bytes = stage.figures().bytes_down_per_client_s;
    }
    let ratio = bytes[1] / bytes[0];
    stage.notes.push(("bytes_ratio", ratio));
    ensure!(ratio <= 1.5, "rockets cost {ratio:.2} times the bytes of bullets");
    Ok(())
}
