//! Widgets as plain functions: a system returns the [`Block`]s that should be on screen, and the
//! entities are altered to match, only where they differ.

use bevy::prelude::*;

use super::block::{Block, Look, Target, screen};
use super::{Hud, label};
use crate::frame::FrameStep;
use crate::palette::chosen;
use crate::settings::Settings;

/// From the bottom up.
pub(crate) enum Layer {
    Timeline,
    Loading,
    Menu,
    Notice,
}

struct Mounted {
    entity: Entity,
    look: Look,
    children: Vec<Mounted>,
}

/// Adds a widget to the HUD, above those that were added before it. It is viewed again `when` that holds.
pub(super) fn widget<M, N, B>(
    app: &mut App,
    when: impl SystemCondition<N>,
    view: impl IntoSystem<(), B, M> + 'static,
) where
    B: IntoIterator<Item = Block> + 'static,
{
    let world = app.world_mut();
    let hud = world.query_filtered::<Entity, With<Hud>>().single(world).expect("there is one");
    let root = world.spawn((screen(), ChildOf(hud))).id();
    app.add_systems(Update, view.pipe(mount(root)).run_if(when).in_set(FrameStep::Draw));
}

/// Adds one that shows even without the HUD, above it.
pub(crate) fn overlay<M, B>(app: &mut App, layer: Layer, view: impl IntoSystem<(), B, M> + 'static)
where
    B: IntoIterator<Item = Block> + 'static,
{
    let root = app.world_mut().spawn((screen(), GlobalZIndex(1 + layer as i32))).id();
    app.add_systems(Update, view.pipe(mount(root)).in_set(FrameStep::Draw));
}

fn mount<B: IntoIterator<Item = Block> + 'static>(
    root: Entity,
) -> impl System<In = In<B>, Out = ()> {
    let mut mounted = Vec::new();
    IntoSystem::into_system(
        move |In(blocks): In<B>, mut commands: Commands, settings: Res<Settings>| {
            patch(&mut commands, root, &mut mounted, blocks.into_iter().collect(), &settings);
        },
    )
}

/// Friends and foes get the colours that the player has chosen for them.
fn patch(
    commands: &mut Commands,
    parent: Entity,
    mounted: &mut Vec<Mounted>,
    blocks: Vec<Block>,
    settings: &Settings,
) {
    let alike =
        |(old, new): &(&Mounted, &Block)| old.look.text.is_some() == new.look.text.is_some();
    let kept = mounted.iter().zip(&blocks).take_while(alike).count();
    mounted.drain(kept..).for_each(|gone| commands.entity(gone.entity).despawn());
    for (index, Block { mut look, children }) in blocks.into_iter().enumerate() {
        [look.color, look.fill] = [look.color, look.fill].map(|color| chosen(&settings.hud, color));
        if index >= kept {
            let entity = commands.spawn((Node::default(), ChildOf(parent))).id();
            mounted.push(Mounted { entity, look: Look::default(), children: Vec::new() });
        }
        let old = &mut mounted[index];
        if old.look != look {
            alter(&mut commands.entity(old.entity), &old.look, &look);
            old.look = look;
        }
        patch(commands, old.entity, &mut old.children, children, settings);
    }
}

/// A new node or text costs a new layout. A new colour or transform does not.
fn alter(entity: &mut EntityCommands, old: &Look, new: &Look) {
    entity.insert_if(new.node.clone(), || old.node != new.node);
    entity.insert_if(BackgroundColor(new.fill), || old.fill != new.fill);
    entity.insert_if(new.transform, || old.transform != new.transform);
    if old.target != new.target {
        match new.target {
            Some(target) => entity.insert(target),
            None => entity.remove::<Target>(),
        };
    }
    match &new.text {
        Some((line, size))
            if (&old.text, old.node.max_width) != (&new.text, new.node.max_width) =>
        {
            // Only a text that is given a width is broken into lines.
            let wraps = new.node.max_width != Val::Auto;
            let linebreak = if wraps { LineBreak::WordOrCharacter } else { LineBreak::NoWrap };
            entity.insert((label(line, *size, new.color), TextLayout { linebreak, ..default() }));
        }
        Some(_) => _ = entity.insert_if(TextColor(new.color), || old.color != new.color),
        None => {}
    }
}
