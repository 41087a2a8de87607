//! The client's copy of the second set of messages: a level's things, and what goes on the HUD.
//!
//! A change to a thing waits until the view reaches its tick, so a flag leaves the ground as its
//! taker is seen to reach it.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Frame;
use crate::protocol::{
    Column, HudItem, MAX_COLUMNS, MAX_HUD_ITEMS, Malformed, Noise, Prompt, ServerMessage,
    Sidelines, require,
};
use crate::things::{Kind, MAX_THINGS, Thing, ThingError, ThingId, Things};
use crate::time::Tick;

/// The most changes that wait. Past it, the oldest are shown early.
const MAX_WAITING: usize = 4 * MAX_THINGS;
/// The most noises in a frame.
const MAX_NOISES: usize = 32;

#[derive(Clone, Default)]
pub(crate) struct Overlay {
    /// As they are on screen.
    pub(crate) things: Arc<Things>,
    pub(crate) hud: Arc<[HudItem]>,
    pub(crate) sidelines: Arc<Sidelines>,
    pub(crate) columns: Arc<[Column]>,
    prompt: Option<Arc<Prompt>>,
    /// Since the last frame.
    pub(crate) blast_hit: bool,
    pub(crate) noises: Vec<Noise>,
    /// After all that is waiting. Each change is tried on it when it arrives.
    newest: Things,
    waiting: VecDeque<(Tick, ThingId, Option<Thing>)>,
}

impl Overlay {
    pub(crate) fn handle(&mut self, message: ServerMessage) -> Result<(), Malformed> {
        let impossible = |error: ThingError| Malformed(error.to_string());
        match message {
            ServerMessage::AllThings(kinds, things) => {
                self.newest = Things::default();
                for text in kinds {
                    let kind = Kind::from_toml(&text)
                        .map_err(|error| Malformed(format!("a kind: {error}")))?;
                    self.newest.define(kind).map_err(impossible)?;
                }
                for (id, thing) in things {
                    self.newest.set(id, Some(thing)).map_err(impossible)?;
                }
                (self.things, self.waiting) = (Arc::new(self.newest.clone()), VecDeque::new());
            }
            ServerMessage::ChangedThings(tick, changes) => {
                for (id, thing) in changes {
                    self.newest.set(id, thing).map_err(impossible)?;
                    self.waiting.push_back((tick, id, thing));
                    if self.waiting.len() > MAX_WAITING {
                        self.show_next();
                    }
                }
            }
            ServerMessage::Hud(items) => {
                require(items.len() <= MAX_HUD_ITEMS, "too much on the HUD")?;
                self.hud = items.iter().filter_map(HudItem::cleaned).collect();
            }
            ServerMessage::Sidelines(sidelines) => {
                require(sidelines.is_sound(), "impossible news from the sidelines")?;
                self.sidelines = Arc::new(sidelines);
            }
            ServerMessage::Columns(columns) => {
                require(columns.len() <= MAX_COLUMNS, "too many columns")?;
                self.columns = columns.into_iter().map(Column::cleaned).collect();
            }
            ServerMessage::BlastHit => self.blast_hit = true,
            ServerMessage::Prompt(prompt) => {
                self.prompt =
                    prompt.map(|own| Prompt::new(&own.title, &own.choices, own.chosen).into());
            }
            ServerMessage::KillCam(..) | ServerMessage::Pause(..) | ServerMessage::Unknown => {}
        }
        Ok(())
    }

    /// Puts into `frame` what stands, and what has happened since the last one.
    pub(crate) fn fill(&mut self, frame: &mut Frame) {
        (frame.things, frame.hud) = (self.things.clone(), self.hud.clone());
        (frame.columns, frame.sidelines) = (self.columns.clone(), self.sidelines.clone());
        frame.prompt.clone_from(&self.prompt);
        frame.noises = std::mem::take(&mut self.noises);
        frame.blast_hit = std::mem::take(&mut self.blast_hit);
    }

    pub(crate) fn hear(&mut self, noises: &[Noise]) {
        self.noises.extend(noises.iter().take(MAX_NOISES - self.noises.len()));
    }

    pub(crate) fn advance_to(&mut self, shown: Tick) {
        while self.waiting.front().is_some_and(|&(tick, ..)| tick <= shown) {
            self.show_next();
        }
    }

    pub(crate) fn backlog(&self) -> usize {
        self.waiting.len()
    }

    fn show_next(&mut self) {
        if let Some((_, id, thing)) = self.waiting.pop_front() {
            Arc::make_mut(&mut self.things).set(id, thing).expect("it was tried when it arrived");
        }
    }
}
