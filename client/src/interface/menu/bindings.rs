//! The section that binds actions: each to two keys or buttons of the mouse, and to one of a gamepad.

use bevy::prelude::KeyCode;

use super::form::Form;
use crate::input::{Actions, Layout};
use crate::palette::{BRASS, ORANGE, PAPER};
use crate::settings::{Action, Binding, Controls};

#[derive(Default)]
pub(super) struct Draft {
    /// The action that the next press is bound to, and in which slot.
    awaited: Option<(Action, usize)>,
}

impl Draft {
    /// Returns whether a press is awaited, or has just been taken.
    pub(super) fn bind(&mut self, actions: &Actions, controls: &mut Controls) -> bool {
        let Some((action, slot)) = self.awaited else { return false };
        match actions.raw.filter(|binding| binding.can_be_saved()) {
            None => return true,
            Some(Binding::Key(KeyCode::Escape)) => {}
            Some(Binding::Key(KeyCode::Delete)) => controls.bind(action, slot, None),
            binding => controls.bind(action, slot, binding),
        }
        self.awaited = None;
        true
    }

    pub(super) fn rows(&mut self, form: &mut Form, controls: &mut Controls, layout: &Layout) {
        for action in Action::all() {
            let (slots, conflict) = (controls.slots(action), controls.conflict(action));
            let cells = [0, 1, 2].map(|slot| match slots[slot] {
                _ if self.awaited == Some((action, slot)) => ("Press one".into(), BRASS),
                Some(binding) => {
                    (layout.name(binding), if conflict.is_some() { ORANGE } else { PAPER })
                }
                None => (String::new(), PAPER),
            });
            self.awaited =
                form.cells(action.title(), cells).map(|slot| (action, slot)).or(self.awaited);
            form.help(match conflict {
                _ if self.awaited.is_some() => {
                    "Esc keeps it as it is, and Delete empties it.".into()
                }
                Some(other) => format!("It shares a binding with {}.", other.title()),
                None => "Two for the keys, the mouse or its wheel, and one for a gamepad.".into(),
            });
        }
        if form.button("Restore the usual controls") {
            *controls = Controls::default();
        }
    }
}
