//! A row that holds a number. It can be dragged, stepped or typed.

use std::ops::RangeInclusive;

use bevy::prelude::*;

use super::{Form, WIDTH};
use crate::interface::hud::block::{chip, row, text};
use crate::interface::hud::{BODY, GAP};
use crate::palette::{BRASS, PAPER, STEEL, TEAL};
use crate::settings::Action;

/// Where the track lies, as shares of its row.
const TRACK_START: f32 = 0.44;
const TRACK_END: f32 = 0.8;
/// The most that can be typed, in characters.
const MAX_CHARS: usize = 8;

pub(crate) struct Scale {
    track: RangeInclusive<f32>,
    /// What may be typed.
    limits: RangeInclusive<f32>,
    step: f32,
    decimals: i32,
    unit: &'static str,
}

impl Scale {
    /// Of whole numbers.
    pub(crate) fn new(track: RangeInclusive<f32>, step: f32, unit: &'static str) -> Self {
        Self { limits: track.clone(), track, step, decimals: 0, unit }
    }

    pub(crate) fn decimals(self, decimals: i32) -> Self {
        Self { decimals, ..self }
    }

    pub(crate) fn typed_within(self, limits: RangeInclusive<f32>) -> Self {
        Self { limits, ..self }
    }

    fn rounded(&self, value: f32) -> f32 {
        let factor = 10_f32.powi(self.decimals);
        (value * factor).round() / factor
    }

    /// Where there are decimals, a comma will do for their point.
    fn read(&self, typed: &str) -> Result<f32, String> {
        let number = if self.decimals > 0 { typed.replace(',', ".") } else { typed.to_owned() };
        let number = number
            .parse()
            .ok()
            .filter(|&number| self.limits.contains(&number) && self.rounded(number) == number);
        number.ok_or_else(|| {
            let (least, most) = (self.limits.start(), self.limits.end());
            match self.decimals {
                0 => format!("Type a whole number from {least} to {most}."),
                decimals => {
                    format!("Type a number from {least} to {most}, with up to {decimals} decimals.")
                }
            }
        })
    }
}

impl Form<'_> {
    /// What is typed counts at Accept, or when the cursor leaves. Back drops it.
    pub(crate) fn number(&mut self, label: &str, value: &mut f32, scale: Scale) {
        let typed = self.type_number(value, &scale);
        let (&least, &most) = (scale.track.start(), scale.track.end());
        let on_track = |along: &f32| (TRACK_START - 0.02..TRACK_END + 0.02).contains(along);
        // A click beside the track only brings the cursor.
        if self.click().is_some_and(|along| !on_track(&along)) {
            (self.cursor.gripped, self.touch) = (false, None);
        }
        let touch = self.touch.filter(|_| self.has_cursor());
        let dragged =
            touch.map(|along| least.lerp(most, f32::inverse_lerp(TRACK_START, TRACK_END, along)));
        let stepped =
            (self.step() != 0 && typed.is_none()).then(|| *value + scale.step * self.step() as f32);
        if let Some(wanted) = dragged.or(stepped) {
            *value = scale.rounded((wanted / scale.step).round() * scale.step).clamp(least, most);
        }

        let length = WIDTH * (TRACK_END - TRACK_START);
        let filled = length * f32::inverse_lerp(least, most, *value).clamp(0.0, 1.0);
        let knob = chip(GAP, 2.0 * GAP, PAPER).pinned(px(filled), px(GAP / 4.0));
        let track = row(
            0.0,
            [chip(filled, GAP / 2.0, TEAL), chip(length - filled, GAP / 2.0, STEEL), knob],
        );
        let figure = match typed {
            Some(typed) => text(typed + "_", BODY, BRASS),
            None => {
                text(format!("{:.*}{}", scale.decimals as usize, value, scale.unit), BODY, PAPER)
            }
        };
        let figure = figure.cell(WIDTH * (1.0 - TRACK_END) / GAP - 2.0, JustifyContent::End);
        self.add(label, row(0.0, [track, figure]));
        self.help("Drag it, step it with left and right, or type a number.");
    }

    /// A share from 0 to 1, in percent.
    pub(crate) fn share(&mut self, label: &str, value: &mut f32) {
        let mut percent = *value * 100.0;
        self.number(label, &mut percent, Scale::new(0.0..=100.0, 5.0, "%"));
        if percent != *value * 100.0 {
            *value = percent / 100.0;
        }
    }

    /// Returns what has been typed so far.
    fn type_number(&mut self, value: &mut f32, scale: &Scale) -> Option<String> {
        let (here, active) = (self.rows.len(), self.has_cursor());
        let mut typed = self.cursor.typed.take_if(|(row, _)| *row == here).map(|(_, typed)| typed);
        if active && self.actions.typed() {
            let line = typed.get_or_insert_default();
            self.actions.edit(line, MAX_CHARS);
            line.retain(|letter| letter.is_ascii_digit() || ".,".contains(letter));
        }
        let typed = typed.filter(|typed| !typed.is_empty())?;
        if self.actions.pressed(Action::Back) {
            self.stays = true;
        } else if active && !self.actions.pressed(Action::Accept) && !self.actions.clicked {
            self.cursor.typed = Some((here, typed.clone()));
            return Some(typed);
        } else {
            match scale.read(&typed) {
                Ok(number) => *value = number,
                Err(refusal) => self.cursor.refusal = refusal,
            }
        }
        None
    }
}
