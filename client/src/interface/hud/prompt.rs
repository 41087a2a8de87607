//! What a key would do just now: under the crosshair for a thing in reach, and at the bottom otherwise.

use bevy::prelude::*;
use holdover_shared::protocol::Request;
use holdover_shared::replica::Usable;

use super::block::{Block, card, row, text};
use super::{BODY, faint, name};
use crate::frame::CurrentFrame;
use crate::input::Prompts;
use crate::palette::{PAPER, TEAL};
use crate::settings::Action;

pub(super) fn view(frame: Res<CurrentFrame>, prompts: Prompts) -> Option<Block> {
    let hint = |key: String, does: &str| row(1.5, [text(key, BODY, TEAL), text(does, BODY, PAPER)]);
    if frame.is_spectating() && frame.hindsight.is_none() {
        let hints = match frame.vantage.watched() {
            Some(id) => vec![
                row(1.0, [text("Watching", BODY, faint()), name(&frame, id, BODY)]),
                hint(prompts.of(Action::NextPlayer), "Next player"),
                hint(prompts.of(Action::ChangeView), "View"),
                hint(prompts.walk(), "Fly"),
            ],
            None => vec![
                hint(prompts.of(Action::FlyUp), "Up"),
                hint(prompts.of(Action::FlyDown), "Down"),
                hint(prompts.of(Action::NextPlayer), "Follow a player"),
            ],
        };
        return Some(card(0.0, [row(3.0, hints)]).across(90.0));
    }
    let request = match frame.usable()? {
        Usable::Fixture(request) => request,
        Usable::Thing(id) => {
            let does = frame.things.get(id)?.1.prompt.as_ref()?;
            return Some(card(0.0, [hint(prompts.of(Action::Use), does)]).across(65.0));
        }
        Usable::Door => {
            return Some(card(0.0, [hint(prompts.of(Action::Use), "Open")]).across(65.0));
        }
        _ => return None,
    };
    let (does, top) = match request {
        Request::SwitchRadio(radio) if frame.tune_played(radio).is_some() => {
            ("Pause the radio".into(), 65.0)
        }
        Request::SwitchRadio(_) => ("Play the radio".into(), 65.0),
        Request::Drill(index) => {
            let joins = frame.status.race.as_ref().is_some_and(|race| race.drill == index);
            let drill = &frame.rules.map.drills[usize::from(index)].name;
            (format!("{} {drill}", if joins { "Race in" } else { "Start" }), 65.0)
        }
        Request::LeaveDrill => ("Give up".into(), 90.0),
        Request::Side(_) | Request::Unknown => return None,
    };
    Some(card(0.0, [hint(prompts.of(Action::Use), &does)]).across(top))
}
