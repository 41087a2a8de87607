//! What is drawn is what is hit: from the pixels on a lagging screen to the server's verdict.

use std::cell::OnceCell;
use std::path::Path;
use std::rc::Rc;

use bevy::anti_alias::smaa::Smaa;
use bevy::ecs::{entity::Entity, query::With};
use holdover_shared::link::Faults;
use holdover_shared::replica::Intent;
use holdover_shared::sim::Victim;
use holdover_tests::{Setup, Stage};

use super::*;

/// The frame on which the shooter clicks, by when the opponent is running flat out.
const CLICK_FRAME: u32 = 110;

/// Plays the same match each time, in which an opponent runs past. The shooter turns to `aim`, if
/// there is one, and clicks. Returns the frame clicked on, and whether the server scored a hit.
fn match_with(weapons: &Path, aim: Option<Vec3>) -> (View, bool) {
    let mut setup = Setup { link: Faults::LOSSY, ..Setup::simulated(1) };
    setup.server.weapons = Some(weapons.to_owned());
    let mut stage = Stage::new(setup).unwrap();
    let [shooter, runner] = ["Shooter", "Runner"].map(|name| stage.join(name).unwrap());
    stage.place(shooter, Vec3::new(0.0, 0.02, -14.0), 0.0).unwrap();
    stage.place(runner, Vec3::new(-3.5, 0.02, -18.0), 180.0).unwrap();
    stage.run(2.0);

    stage[runner].walk(-1.0, 0.0);
    let (clicked_on, mut frame) = (Rc::new(OnceCell::new()), 0);
    let record = clicked_on.clone();
    stage[shooter].play(move |view: &View, _| {
        frame += 1;
        let turn = aim.filter(|_| frame == CLICK_FRAME).map(|point| view.turn_towards(point));
        let click = frame == CLICK_FRAME + 1 && record.set(view.clone()).is_ok();
        Intent {
            turn: turn.unwrap_or_default(),
            pressed: Buttons::FIRE.when(click),
            ..Intent::default()
        }
    });
    stage.until("the verdict is in", |stage| !stage[shooter].verdicts.is_empty()).unwrap();
    let verdict = &stage[shooter].verdicts[0];
    assert!(verdict.rewind_ms > 150);
    let hit = verdict.hits.iter().any(|hit| hit.victim == Victim::Player(stage[runner].id()));
    (clicked_on.get().unwrap().clone(), hit)
}

#[test]
fn under_lag_a_shot_at_a_runners_pixels_hits_and_one_just_beside_them_misses() {
    let weapons = tempfile::NamedTempFile::new().unwrap();
    let true_aim =
        include_str!("../../../assets/weapons.toml").replace("at_rest = 0.22", "at_rest = 0");
    std::fs::write(&weapons, true_aim).unwrap();
    let (view, _) = match_with(weapons.path(), None);

    let mut settings = without_hud();
    // Each of these also changes pixels beside a figure.
    for effect in [Effect::Shadows, Effect::Ssao, Effect::Outlines] {
        settings.graphics.switch(effect, false);
    }
    let mut studio = Studio::new((Gpu::Real, SIZE), settings, still(view.clone()), |_| {}).unwrap();
    // And so does anti-aliasing.
    let world = studio.app.world_mut();
    let eye = world.query_filtered::<Entity, With<Smaa>>().single(world).unwrap();
    world.entity_mut(eye).remove::<Smaa>();
    let drawn = studio.capture().unwrap();
    let empty = retouched(&mut studio, &view, |view| view.scene.figures.truncate(1));
    let feet = view.others().next().unwrap().pose.feet;
    for height in [1.58, 1.0] {
        let row = pixel_of(&view, feet + Vec3::Y * height).y;
        let covered: Vec<_> =
            (0..SIZE.x).filter(|&x| differs(&drawn, &empty, UVec2::new(x, row))).collect();
        let (left, right) = (covered[0], covered[covered.len() - 1]);
        // Two pixels are 2.5 cm here, and the runner covers a metre while the shot is on its way.
        for (x, hits) in
            [(left - 2, false), (left + 2, true), (right - 2, true), (right + 2, false)]
        {
            let aim = view.camera + ray_through(&view, UVec2::new(x, row)) * 100.0;
            assert_eq!(
                match_with(weapons.path(), Some(aim)).1,
                hits,
                "{x} in {left}..={right}, row {row}"
            );
        }
    }
}
