//! Widgets as plain functions: a system returns the [`Block`]s that should be on screen, and the
//! entities are altered to match, only where they differ.

use bevy::prelude::*;

use super::{GAP, Hud, floating, label, panel};
use crate::frame::FrameStep;
use crate::palette::{TEAL, accent};
use crate::settings::Settings;

#[derive(Clone, Default)]
pub(crate) struct Block {
    look: Look,
    children: Vec<Block>,
}

#[derive(Clone, Default, PartialEq)]
struct Look {
    node: Node,
    fill: BackgroundColor,
    text: Option<(String, f32, Color)>,
    turn: Rot2,
    target: Option<Target>,
}

/// On a block that a pointer can be over, with its number.
#[derive(Clone, Copy, Component, PartialEq)]
pub(crate) struct Target(pub(crate) usize);

pub(crate) fn text(line: impl ToString, size: f32, color: Color) -> Block {
    Block { look: Look { text: Some((line.to_string(), size, color)), ..default() }, ..default() }
}

pub(crate) fn block(node: Node, children: impl IntoIterator<Item = Block>) -> Block {
    Block { look: Look { node, ..default() }, children: children.into_iter().collect() }
}

/// With this many gaps between its children.
pub(crate) fn row(gaps: f32, children: impl IntoIterator<Item = Block>) -> Block {
    block(
        Node { column_gap: px(gaps * GAP), align_items: AlignItems::Center, ..default() },
        children,
    )
}

pub(crate) fn column(gaps: f32, children: impl IntoIterator<Item = Block>) -> Block {
    let node = Node { flex_direction: FlexDirection::Column, row_gap: px(gaps * GAP), ..default() };
    block(node, children)
}

/// A column on a dark ground.
pub(crate) fn card(gaps: f32, children: impl IntoIterator<Item = Block>) -> Block {
    let (node, fill) = panel(Node { row_gap: px(gaps * GAP), ..default() });
    block(node, children).filled(fill.0)
}

/// A rectangle with round corners, in pixels.
pub(crate) fn chip(width: f32, height: f32, color: Color) -> Block {
    let (width, height, border_radius) = (px(width), px(height), BorderRadius::all(px(GAP / 4.0)));
    block(Node { width, height, border_radius, ..default() }, []).filled(color)
}

impl Block {
    pub(crate) fn with(mut self, change: impl FnOnce(&mut Node)) -> Self {
        change(&mut self.look.node);
        self
    }

    pub(crate) fn filled(mut self, color: Color) -> Self {
        self.look.fill.0 = color;
        self
    }

    pub(crate) fn numbered(mut self, number: usize) -> Self {
        self.look.target = Some(Target(number));
        self
    }

    /// Clockwise, about its middle.
    pub(crate) fn turned(mut self, radians: f32) -> Self {
        self.look.turn = Rot2::radians(radians);
        self
    }

    /// What it holds is centred across its direction.
    pub(crate) fn centring(self) -> Self {
        self.with(|node| node.align_items = AlignItems::Center)
    }

    /// In a cell of a table, this many gaps wide.
    pub(crate) fn cell(self, gaps: f32, justify_content: JustifyContent) -> Self {
        block(
            Node {
                width: px(gaps * GAP),
                justify_content,
                overflow: Overflow::clip_x(),
                ..default()
            },
            [self],
        )
    }

    /// Centred across the screen, this many percent down it.
    pub(crate) fn across(self, top: f32) -> Self {
        block(super::centred(percent(top)), [self])
    }

    /// With its middle on a point of its parent.
    pub(crate) fn pinned(self, left: Val, top: Val) -> Self {
        let (justify_content, align_items) = (JustifyContent::Center, AlignItems::Center);
        let point = Node {
            left,
            top,
            width: px(0),
            height: px(0),
            justify_content,
            align_items,
            ..floating()
        };
        block(point, [self.with(|node| node.flex_shrink = 0.0)])
    }
}

struct Mounted {
    entity: Entity,
    look: Look,
    children: Vec<Mounted>,
}

/// Adds a widget to the HUD, above those that were added before it.
pub(crate) fn widget<M, B>(app: &mut App, view: impl IntoSystem<(), B, M> + 'static)
where
    B: IntoIterator<Item = Block> + 'static,
{
    let world = app.world_mut();
    let hud = world.query_filtered::<Entity, With<Hud>>().single(world).expect("there is one");
    let root = world.spawn((screen(), ChildOf(hud))).id();
    mount(app, root, view);
}

/// Adds one that shows even without the HUD, above it.
pub(crate) fn overlay<M, B>(app: &mut App, layer: Layer, view: impl IntoSystem<(), B, M> + 'static)
where
    B: IntoIterator<Item = Block> + 'static,
{
    let root = app.world_mut().spawn((screen(), GlobalZIndex(1 + layer as i32))).id();
    mount(app, root, view);
}

/// From the bottom up.
pub(crate) enum Layer {
    Loading,
    Menu,
    Notice,
}

/// Over all of its parent.
pub(crate) fn screen() -> Node {
    Node { width: percent(100), height: percent(100), ..floating() }
}

fn mount<M, B>(app: &mut App, root: Entity, view: impl IntoSystem<(), B, M> + 'static)
where
    B: IntoIterator<Item = Block> + 'static,
{
    let mount = move |In(blocks): In<B>,
                      mut commands: Commands,
                      settings: Res<Settings>,
                      mut mounted: Local<Vec<Mounted>>| {
        patch(
            &mut commands,
            root,
            &mut mounted,
            blocks.into_iter().collect(),
            accent(settings.hud.accent),
        );
    };
    app.add_systems(Update, view.pipe(mount).in_set(FrameStep::Draw));
}

/// Whatever is teal gets the player's `accent`.
fn patch(
    commands: &mut Commands,
    parent: Entity,
    mounted: &mut Vec<Mounted>,
    blocks: Vec<Block>,
    accent: Color,
) {
    let alike =
        |(old, new): &(&Mounted, &Block)| old.look.text.is_some() == new.look.text.is_some();
    let kept = mounted.iter().zip(&blocks).take_while(alike).count();
    mounted.drain(kept..).for_each(|gone| commands.entity(gone.entity).despawn());
    for (index, Block { mut look, children }) in blocks.into_iter().enumerate() {
        let colors = look.text.iter_mut().map(|text| &mut text.2).chain([&mut look.fill.0]);
        colors.filter(|color| **color == TEAL).for_each(|color| *color = accent);
        if index >= kept {
            let entity = commands.spawn((Node::default(), ChildOf(parent))).id();
            mounted.push(Mounted { entity, look: Look::default(), children: Vec::new() });
        }
        let old = &mut mounted[index];
        if old.look != look {
            let mut entity = commands.entity(old.entity);
            entity.insert((look.node.clone(), look.fill, UiTransform::from_rotation(look.turn)));
            match look.target {
                Some(target) => entity.insert(target),
                None => entity.remove::<Target>(),
            };
            if let Some((line, size, color)) = &look.text {
                // Only a text that is given a width is broken into lines.
                let wraps = look.node.max_width != Val::Auto;
                let linebreak = if wraps { LineBreak::WordOrCharacter } else { LineBreak::NoWrap };
                entity.insert((label(line, *size, *color), TextLayout { linebreak, ..default() }));
            }
            old.look = look;
        }
        patch(commands, old.entity, &mut old.children, children, accent);
    }
}
