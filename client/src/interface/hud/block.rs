//! The pieces that widgets and menus are described in. `mount` puts them on screen.

use bevy::prelude::*;

use super::{GAP, floating, panel};

#[derive(Clone, Default)]
pub(crate) struct Block {
    pub(super) look: Look,
    pub(super) children: Vec<Block>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Look {
    pub(super) node: Node,
    pub(super) fill: Color,
    /// With its size.
    pub(super) text: Option<(String, f32)>,
    pub(super) color: Color,
    pub(super) transform: UiTransform,
    pub(super) target: Option<Target>,
}

impl Default for Look {
    fn default() -> Self {
        let (node, text, transform, target) = default();
        Self { node, fill: Color::NONE, text, color: Color::NONE, transform, target }
    }
}

/// On a block that a pointer can be over, with its number.
#[derive(Clone, Copy, Component, PartialEq)]
pub(crate) struct Target(pub(crate) usize);

pub(crate) fn text(line: impl ToString, size: f32, color: Color) -> Block {
    Block { look: Look { text: Some((line.to_string(), size)), color, ..default() }, ..default() }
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

/// A card round one short line.
pub(crate) fn slim(words: Block) -> Block {
    card(0.0, [words]).with(|node| node.padding = UiRect::axes(px(1.25 * GAP), px(GAP / 3.0)))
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
        self.look.fill = color;
        self
    }

    pub(crate) fn holding(mut self, child: Self) -> Self {
        self.children.push(child);
        self
    }

    pub(crate) fn numbered(mut self, number: usize) -> Self {
        self.look.target = Some(Target(number));
        self
    }

    /// Clockwise, about its middle.
    pub(crate) fn turned(mut self, radians: f32) -> Self {
        self.look.transform.rotation = Rot2::radians(radians);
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

    /// With a dark edge this many pixels wide, which shows it on any ground.
    pub(crate) fn edged(self, width: f32) -> Self {
        let (padding, border_radius) = (UiRect::all(px(width)), self.look.node.border_radius);
        block(Node { padding, border_radius, ..default() }, [self]).filled(Color::BLACK)
    }

    /// It and all that it holds keep this share of their opacity.
    pub(crate) fn faded(mut self, share: f32) -> Self {
        for color in [&mut self.look.fill, &mut self.look.color] {
            color.set_alpha(color.alpha() * share);
        }
        self.children = self.children.into_iter().map(|child| child.faded(share)).collect();
        self
    }

    /// With its middle this many pixels from its parent's. Moving it costs no new layout.
    pub(crate) fn at(self, offset: Vec2) -> Self {
        let mut pin = self.pinned(percent(50), percent(50));
        pin.look.transform.translation = Val2::px(offset.x.round(), offset.y.round());
        pin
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

/// Over all of its parent.
pub(crate) fn screen() -> Node {
    Node { width: percent(100), height: percent(100), ..floating() }
}
