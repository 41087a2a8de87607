//! The card in the middle of the screen: the controls, a death, or why the connection ended.

use bevy::prelude::*;

use super::{BODY, GAP, Hud, LARGE, centred, faint, label, panel};
use crate::palette::PAPER;
use crate::state::{Focus, Frame, Seen};

const CONTROLS: &str = "\
W A S D  move     Space  jump     Ctrl  crouch
Left button  fire     Right button  sights
R  reload     B  fire mode     Enter  chat
Tab  scores     F3  net graph     Esc  free the pointer";

#[derive(Component)]
struct Banner;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, draw.in_set(Frame::Draw));
}

fn spawn(mut commands: Commands, hud: Single<Entity, With<Hud>>) {
    commands.spawn((Banner, centred(percent(16)), ChildOf(*hud)));
}

fn draw(
    mut commands: Commands,
    (seen, focus): (Res<Seen>, Res<Focus>),
    banner: Single<Entity, With<Banner>>,
    mut drawn: Local<Option<(&'static str, String)>>,
) {
    let wanted = match &*focus {
        Focus::Disconnected(goodbye) => {
            Some(("Disconnected", format!("Reason: {goodbye}.\nPress Esc to quit.")))
        }
        Focus::Away => Some(("Click to play", CONTROLS.to_owned())),
        _ if !seen.state.alive => Some(("You are down", "Back in a moment.".to_owned())),
        _ => None,
    };
    if *drawn == wanted {
        return;
    }
    let mut banner = commands.entity(*banner);
    banner.despawn_children();
    if let Some((heading, detail)) = &wanted {
        let place = Node {
            align_items: AlignItems::Center,
            row_gap: px(GAP),
            max_width: px(80.0 * GAP),
            ..default()
        };
        let detail =
            (label(detail, BODY, faint()), TextLayout { justify: Justify::Center, ..default() });
        banner.with_child((panel(place), children![label(*heading, LARGE, PAPER), detail]));
    }
    *drawn = wanted;
}
