//! Mirrors and monitors. Each is dark glass, over which the player alone sees a live picture while
//! it is in sight. A feed's camera sees only the dark glass, so screens never recurse.

use bevy::camera::RenderTarget;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use holdover_shared::map::{Pattern, Screen, Shows};

use super::sightline::{Glimpse, LIFT_M, Viewer, point_on};
use crate::frame::{CurrentFrame, FrameStep, Scenery};
use crate::palette::{INK, STEEL};
use crate::render::{Audience, HDR_FORMAT, Materials, SurfaceMaterial, make_camera, shown};
use crate::scene::camera::Eye;
use crate::settings::{Effect, Settings};

/// The most screens that are live at once: those that look largest.
const FEEDS: isize = 4;
/// The side of a feed's picture, in pixels. It doubles from the least to the greatest.
const MIN_SIDE: u32 = 32;
const MAX_SIDE: u32 = 2048;
/// How long a screen stays live behind a wall, in seconds, so that it does not flicker in a gap.
const LINGER_S: f64 = 0.5;
/// Silver loses a little of the light, which is what tells a mirror from a doorway.
const SILVER: Color = Color::linear_rgb(0.84, 0.88, 0.9);

/// Whether any screen is live, and so may show what is out of the player's own sight.
#[derive(Default, Resource)]
pub(crate) struct Filming(pub(crate) bool);

/// On a camera.
#[derive(Component)]
pub(crate) struct Feed {
    /// The square that shows its picture.
    display: Entity,
    material: Handle<StandardMaterial>,
    size: UVec2,
    /// The middle of the screen whose picture it drew in the last frame.
    drew: Option<Vec3>,
}

#[derive(Component)]
pub(crate) struct Glass {
    screen: Screen,
    last_seen: f64,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Filming>()
        .add_systems(PreStartup, spawn_feeds)
        .add_systems(Update, spawn_glass.in_set(FrameStep::Level))
        .add_systems(Update, film.in_set(FrameStep::Draw));
}

fn spawn_feeds(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let square = Mesh3d(meshes.add(Rectangle::from_length(1.0)));
    for order in -FEEDS..0 {
        let (unlit, cull_mode) = (true, None);
        let material =
            materials.add(StandardMaterial { unlit, cull_mode, fog_enabled: false, ..default() });
        let looks = (square.clone(), MeshMaterial3d(material.clone()), NotShadowCaster);
        let display = commands.spawn((looks, Audience::Eye.layers(), Visibility::Hidden)).id();
        let size = UVec2::ZERO;
        let camera = (
            Camera { order, is_active: false, ..default() },
            RenderTarget::None { size: UVec2::ONE },
        );
        make_camera(
            &mut commands.spawn((
                Feed { display, material, size, drew: None },
                Camera3d::default(),
                camera,
            )),
            Audience::Feeds,
        );
    }
}

fn spawn_glass(
    mut commands: Commands,
    (frame, shared): (Res<CurrentFrame>, Res<Materials>),
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<SurfaceMaterial>>,
) {
    let square = Mesh3d(meshes.add(Rectangle::from_length(1.0)));
    let [mirror, monitor] = [STEEL, INK]
        .map(|color| StandardMaterial { perceptual_roughness: 0.25, ..color.into() })
        .map(|paint| MeshMaterial3d(materials.add(shared.finish(paint, Pattern::Plain))));
    for &screen in &frame.rules.map.screens {
        let translation = screen.centre + screen.rotation * Vec3::Z * LIFT_M / 2.0;
        let place =
            Transform { translation, rotation: screen.rotation, scale: screen.size.extend(1.0) };
        let material = if is_mirror(&screen) { &mirror } else { &monitor };
        let glass = Glass { screen, last_seen: f64::MIN };
        commands.spawn((Scenery, glass, place, square.clone(), material.clone()));
    }
}

fn is_mirror(screen: &Screen) -> bool {
    matches!(screen.shows, Shows::Reflection)
}

/// The viewer, and each screen that is to be live, with the part of it that is drawn and how many pixels
/// that takes.
fn choose(
    (frame, settings, now): (&CurrentFrame, &Settings, f64),
    (eye, camera, &place): (&Eye, &Camera, &Transform),
    screens: &mut Query<&mut Glass>,
) -> (Viewer, Vec<(Screen, Rect, Vec2)>) {
    let pixels = camera.physical_viewport_size().unwrap_or(UVec2::ONE).as_vec2();
    let viewer = Viewer { place, tangents: pixels / pixels.x * eye.tangent };
    let wanted = |glass: &Mut<Glass>| {
        let effect = if is_mirror(&glass.screen) { Effect::Mirrors } else { Effect::Monitors };
        camera.is_active && settings.graphics.has(effect)
    };
    let in_picture = screens.iter_mut().filter(wanted);
    let mut in_picture: Vec<_> =
        in_picture.filter_map(|glass| Some((viewer.glimpse(&glass.screen)?, glass))).collect();
    in_picture.sort_by(|a, b| b.0.share.element_product().total_cmp(&a.0.share.element_product()));
    let unhidden = |(Glimpse { part, share }, mut glass): (Glimpse, Mut<Glass>)| {
        if !viewer.is_blocked(&frame.rules.map, &glass.screen, part) {
            glass.last_seen = now;
        }
        // A monitor's picture is also shown in the next frame, when another part may be in sight.
        let Glass { screen, last_seen } = *glass;
        let drawn =
            if is_mirror(&screen) { part } else { Rect::from_center_size(Vec2::ZERO, screen.size) };
        (now < last_seen + LINGER_S).then_some((
            screen,
            drawn,
            share * pixels * drawn.size() / part.size(),
        ))
    };
    (viewer, in_picture.into_iter().filter_map(unhidden).take(FEEDS as usize).collect())
}

type Rig<'a> =
    (&'a mut Feed, &'a mut Camera, &'a mut Transform, &'a mut Projection, &'a mut RenderTarget);
type Display<'a> = (&'a mut Transform, &'a mut Visibility);

/// A monitor is drawn in every second frame. A mirror moves with the eye, so it cannot be.
pub(crate) fn film(
    (frame, settings, time): (Res<CurrentFrame>, Res<Settings>, Res<Time>),
    (eye, mut screens): (Single<(&Eye, &Camera, &Transform)>, Query<&mut Glass>),
    mut feeds: Query<Rig, Without<Eye>>,
    mut displays: Query<Display, (Without<Feed>, Without<Eye>)>,
    (mut materials, mut images): (ResMut<Assets<StandardMaterial>>, ResMut<Assets<Image>>),
    mut filming: ResMut<Filming>,
) {
    let (viewer, chosen) = choose((&frame, &settings, time.elapsed_secs_f64()), *eye, &mut screens);
    filming.0 = !chosen.is_empty();
    let mut chosen = chosen.into_iter();
    for (mut feed, mut camera, mut place, mut projection, mut target) in &mut feeds {
        let (mut display, mut visibility) = displays.get_mut(feed.display).expect("it has one");
        let next = chosen.next();
        visibility.set_if_neq(shown(next.is_some()));
        let rests = |screen: &Screen| {
            feed.drew == Some(screen.centre) && !is_mirror(screen) && !time.delta().is_zero()
        };
        let next = next.filter(|(screen, ..)| !rests(screen));
        feed.drew = next.map(|(screen, ..)| screen.centre);
        camera.reborrow().map_unchanged(|camera| &mut camera.is_active).set_if_neq(next.is_some());
        let Some((screen, part, pixels)) = next else { continue };

        let (standpoint, pane) = viewer.camera_for(&screen, part);
        (*place, *projection) = (standpoint, Projection::custom(pane));
        let (across, tint) = if is_mirror(&screen) { (-1.0, SILVER) } else { (1.0, Color::WHITE) };
        let scale = (part.size() * Vec2::new(across, 1.0)).extend(1.0);
        *display = Transform {
            translation: point_on(&screen, part.center()),
            rotation: screen.rotation,
            scale,
        };

        let size = pixels.as_uvec2().map(|side| side.clamp(MIN_SIDE, MAX_SIDE).next_power_of_two());
        let mut material = materials.get_mut(&feed.material).expect("it has one");
        if feed.size != size || material.base_color != tint {
            let picture = images.add(Image::new_target_texture(size.x, size.y, HDR_FORMAT, None));
            (feed.size, *target) = (size, picture.clone().into());
            (material.base_color, material.base_color_texture) = (tint, Some(picture));
        }
    }
}
