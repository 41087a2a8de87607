//! The card in the middle of the screen: the controls, a death, or why the connection ended.

use bevy::prelude::*;

use super::{BODY, GAP, Hud, LARGE, centred, faint, label, panel};
use crate::palette::{PAPER, TEAL};
use crate::state::{Focus, Frame, Seen};

const CONTROLS: [(&str, &str); 14] = [
    ("W A S D", "Move"),
    ("Left button", "Fire"),
    ("Space", "Jump"),
    ("Right button", "Iron sights"),
    ("Ctrl or C", "Crouch"),
    ("R", "Reload"),
    ("Enter", "Chat"),
    ("B", "Fire mode"),
    ("E", "Use"),
    ("F2", "Graphics"),
    ("Tab", "Scores"),
    ("F3", "Net graph"),
    ("Esc", "Free the pointer"),
    ("F4", "Hitboxes"),
];

#[derive(Component)]
struct Banner;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, draw.after(Frame::Net));
}

fn spawn(mut commands: Commands, hud: Single<Entity, With<Hud>>) {
    commands.spawn((Banner, centred(percent(16)), ChildOf(*hud)));
}

fn draw(
    mut commands: Commands,
    (seen, focus): (Option<Res<Seen>>, Res<Focus>),
    banner: Single<Entity, With<Banner>>,
    mut drawn: Local<Option<(&'static str, String)>>,
) {
    let wanted = match &*focus {
        Focus::Disconnected(goodbye) => {
            Some(("Disconnected", format!("Reason: {goodbye}.\nPress Esc to quit.")))
        }
        Focus::Away => Some(("Click to play", String::new())),
        _ if seen.is_some_and(|seen| !seen.state.alive) => {
            Some(("You are down", "Back in a moment.".to_owned()))
        }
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
        banner.with_children(|banner| {
            let mut card = banner.spawn((panel(place), children![label(*heading, LARGE, PAPER)]));
            if *focus == Focus::Away {
                card.with_child(controls());
            } else {
                let centre = TextLayout { justify: Justify::Center, ..default() };
                card.with_child((label(detail, BODY, faint()), centre));
            }
        });
    }
    *drawn = wanted;
}

fn controls() -> impl Bundle {
    let grid = Node {
        display: Display::Grid,
        grid_template_columns: RepeatedGridTrack::auto(4),
        column_gap: px(3.0 * GAP),
        row_gap: px(GAP / 2.0),
        margin: UiRect::all(px(GAP)),
        ..default()
    };
    let cells = CONTROLS.into_iter().flat_map(|(key, action)| [(key, TEAL), (action, PAPER)]);
    (grid, Children::spawn(SpawnIter(cells.map(|(text, color)| label(text, BODY, color)))))
}
