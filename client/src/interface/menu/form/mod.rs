//! A page of rows, in immediate mode: each call both draws a row and answers for it. One row has the
//! cursor, which the pointer, the keys and a gamepad all move.

mod keys;
mod numbers;

use bevy::prelude::*;

pub(super) use self::numbers::Scale;
use crate::input::Actions;
use crate::interface::hud::block::{Block, block, chip, column, row, screen, text};
use crate::interface::hud::{BODY, GAP, LARGE, SMALL, faint};
use crate::palette::{BRASS, INK, ORANGE, PAPER, STEEL, TEAL};
use crate::settings::{Action, Binding};

/// The title of the first page.
pub(crate) const NAME: &str = "HOLDOVER";
/// Of a row, in pixels.
const WIDTH: f32 = 62.0 * GAP;
const HEIGHT: f32 = 4.25 * GAP;
/// The rows that fit. On a longer page the first stays, and the rest scroll.
const VISIBLE: usize = 12;
/// The most of a field that shows, in characters.
const FIELD_CHARS: usize = 28;

/// What lasts from frame to frame, for one page.
#[derive(Default)]
pub(super) struct Cursor {
    row: usize,
    rows: usize,
    /// How many rows have scrolled away.
    scrolled: usize,
    /// The button went down on the cursor's row, and is still down.
    gripped: bool,
    /// A number that is being typed, with its row.
    typed: Option<(usize, String)>,
    /// Why the last one was refused.
    refusal: String,
    /// Which of a row's cells has it.
    column: usize,
}

pub(super) struct Form<'a> {
    actions: &'a Actions,
    cursor: &'a mut Cursor,
    /// How far along the cursor's row the pointer is, if it has been clicked or is being dragged there.
    touch: Option<f32>,
    blink: bool,
    before: Vec<Block>,
    rows: Vec<Block>,
    help: String,
    /// It stands beside the page.
    aside: Option<Block>,
    /// The key for going back has been used up.
    stays: bool,
}

impl<'a> Form<'a> {
    /// `over` is the row under a pointer that has moved or clicked, and `along` how far along the rows it is.
    pub(super) fn new(
        actions: &'a Actions,
        cursor: &'a mut Cursor,
        over: Option<usize>,
        along: f32,
        blink: bool,
    ) -> Self {
        cursor.gripped =
            if actions.clicked { over.is_some() } else { cursor.gripped && actions.dragging };
        let rows = cursor.rows.max(1);
        match actions.raw {
            Some(Binding::WheelDown) => cursor.row = (cursor.row + 2).min(rows - 1),
            Some(Binding::WheelUp) => cursor.row = cursor.row.saturating_sub(2),
            _ if actions.clicked => cursor.row = over.unwrap_or(cursor.row),
            _ if actions.typed() => {}
            _ if actions.pressed(Action::MenuDown) => cursor.row = (cursor.row + 1) % rows,
            _ if actions.pressed(Action::MenuUp) => cursor.row = (cursor.row + rows - 1) % rows,
            _ if !cursor.gripped && cursor.typed.is_none() => {
                cursor.row = over.unwrap_or(cursor.row)
            }
            _ => {}
        }
        if actions.raw.is_some() {
            cursor.refusal.clear();
        }
        let (touch, (before, rows, help)) = (cursor.gripped.then_some(along), Default::default());
        Self { actions, cursor, touch, blink, before, rows, help, aside: None, stays: false }
    }

    pub(super) fn back(&self) -> bool {
        self.actions.pressed(Action::Back) && !self.stays
    }

    pub(super) fn beside(&mut self, picture: Block) {
        self.aside = Some(picture);
    }

    /// A paragraph above the rows.
    pub(super) fn note(&mut self, line: impl ToString, color: Color) {
        self.before.push(text(line, BODY, color).with(|node| node.max_width = px(WIDTH)));
    }

    /// A line at the foot, while the row before has the cursor.
    pub(super) fn help(&mut self, line: impl ToString) {
        if self.cursor.row + 1 == self.rows.len() {
            self.help = line.to_string();
        }
    }

    pub(super) fn button(&mut self, label: &str) -> bool {
        self.remarked(label, "", PAPER)
    }

    /// A button with a remark on its right.
    pub(super) fn remarked(&mut self, label: &str, remark: &str, color: Color) -> bool {
        let accepted = self.accepted();
        self.add(label, text(remark, SMALL, color));
        accepted
    }

    pub(super) fn toggle(&mut self, label: &str, value: &mut bool) {
        self.choice(label, value, &[(false, "Off"), (true, "On")]);
    }

    /// A click on the left of the value goes back, and one anywhere else goes on.
    pub(super) fn choice<T: Clone + PartialEq>(
        &mut self,
        label: &str,
        value: &mut T,
        options: &[(T, &str)],
    ) {
        let backwards = self.click().is_some_and(|along| (0.5..0.6).contains(&along));
        let step = if backwards { -1 } else { self.step() + i32::from(self.accepted()) };
        let place = |value: &T| options.iter().position(|(option, _)| option == value);
        if step != 0 {
            let next = place(value)
                .map_or(0, |index| (index as i32 + step).rem_euclid(options.len() as i32));
            *value = options[next as usize].0.clone();
        }
        let name = text(place(value).map_or("Other", |index| options[index].1), BODY, PAPER);
        let [less, more] = ["‹", "›"].map(|arrow| text(arrow, BODY, TEAL));
        self.add(label, row(0.0, [less, name.cell(25.0, JustifyContent::Center), more]));
    }

    /// It takes what is typed while it has the cursor. Returns whether that was ended with Accept.
    pub(super) fn field(
        &mut self,
        label: &str,
        line: &mut String,
        limit: usize,
        secret: bool,
    ) -> bool {
        let active = self.has_cursor();
        if active {
            self.actions.edit(line, limit);
        }
        let hidden = line.chars().count().saturating_sub(FIELD_CHARS);
        let letters = line.chars().skip(hidden).map(|letter| if secret { '•' } else { letter });
        let shown = text(
            String::from_iter((hidden > 0).then_some('…').into_iter().chain(letters)),
            BODY,
            PAPER,
        );
        let caret = chip(2.0, 2.25 * GAP, if active && self.blink { TEAL } else { Color::NONE });
        let well = row(0.125, [shown, caret])
            .cell(40.0, JustifyContent::Start)
            .filled(Color::BLACK.with_alpha(0.6));
        self.add(
            label,
            well.with(|node| {
                (node.padding, node.height) = (UiRect::horizontal(px(GAP)), px(HEIGHT - GAP))
            }),
        );
        active && self.actions.pressed(Action::Accept)
    }

    /// A row of sections, one of which is open.
    pub(super) fn tabs(&mut self, open: &mut usize, titles: &[&str]) {
        let stepped = (*open as i32 + self.step()).rem_euclid(titles.len() as i32) as usize;
        // Each is as wide as its title and a margin.
        let letters =
            |titles: &[&str]| titles.iter().map(|title| title.len() + 3).sum::<usize>() as f32;
        let share = |part: &[&str]| letters(part) / letters(titles);
        let under =
            |along| (1..titles.len()).filter(|&count| share(&titles[..count]) < along).count();
        *open = self.click().map_or(stepped, under);
        let tab = |(index, title): (usize, &&str)| {
            let (color, line) =
                if index == *open { (BRASS, BRASS) } else { (faint(), Color::NONE) };
            let width = WIDTH * share(&[title]);
            column(0.25, [text(title, BODY, color), chip(width - 2.0 * GAP, 2.0, line)])
                .centring()
                .cell(width / GAP, JustifyContent::Center)
        };
        self.push(row(0.0, titles.iter().enumerate().map(tab)));
    }

    /// A button with a mark on its right that a step, or a click there, switches.
    pub(super) fn marked(&mut self, label: &str, remark: &str, mark: &mut bool) -> bool {
        let switched = self.step() != 0 || self.click().is_some_and(|along| along > 0.92);
        let accepted = self.accepted() && !switched;
        *mark ^= switched;
        let diamond = chip(1.25 * GAP, 1.25 * GAP, if *mark { BRASS } else { STEEL })
            .turned(std::f32::consts::FRAC_PI_4);
        self.add(label, row(2.0, [text(remark, SMALL, faint()), diamond]));
        accepted
    }

    /// The page, down the left of the screen. `fault` takes the place of the help.
    pub(super) fn finish(mut self, title: &str, fault: &str) -> Block {
        let Cursor { row: at, rows, scrolled, refusal, .. } = self.cursor;
        let fault = if fault.is_empty() { refusal } else { fault };
        (*rows, *at) = (self.rows.len(), (*at).min(self.rows.len().saturating_sub(1)));
        *scrolled = (*scrolled)
            .min(at.saturating_sub(2))
            .max((*at + 2).saturating_sub(VISIBLE))
            .min(rows.saturating_sub(VISIBLE));
        let (total, away) = (*rows as f32, *scrolled as f32);
        self.rows.drain((*rows).min(1)..(*rows).min(1 + *scrolled));
        self.rows.truncate(VISIBLE);
        let length = VISIBLE as f32 * (HEIGHT + GAP / 2.0) / total;
        let thumb = chip(GAP / 2.0, length * VISIBLE as f32, STEEL)
            .with(|node| (node.margin.top, node.flex_shrink) = (px(length * away), 0.0));
        let list =
            [column(0.5, self.rows)].into_iter().chain((total > VISIBLE as f32).then_some(thumb));

        let size = if title == NAME { 1.5 * LARGE } else { LARGE };
        let heading = column(0.5, [text(title, size, PAPER), chip(8.0 * GAP, GAP / 2.0, ORANGE)]);
        let foot = if fault.is_empty() {
            text(self.help, BODY, faint())
        } else {
            text(fault, BODY, ORANGE)
        };
        let parts =
            [heading.with(|node| node.height = px(10.0 * GAP))].into_iter().chain(self.before);
        let parts = parts.chain([
            row(1.0, list).with(|node| node.align_items = AlignItems::Start),
            foot.with(|node| node.max_width = px(WIDTH)),
        ]);
        let page = column(2.0, parts).with(|node| {
            (node.padding, node.width) = (UiRect::all(px(6.0 * GAP)), px(WIDTH + 12.0 * GAP))
        });
        let aside = self.aside.map(|aside| {
            aside.with(|node| {
                (node.align_self, node.margin.left) = (AlignSelf::Center, px(6.0 * GAP))
            })
        });
        block(screen(), [page.filled(INK.with_alpha(0.97))].into_iter().chain(aside))
    }

    /// Only its rows, in the middle of the screen.
    pub(super) fn finish_bare(self) -> Block {
        self.cursor.rows = self.rows.len();
        let narrow = |row: Block| {
            row.with(|node| {
                (node.width, node.justify_content) = (px(20.0 * GAP), JustifyContent::Center)
            })
        };
        column(0.5, self.rows.into_iter().map(narrow)).across(64.0)
    }

    /// Whether the next row has it.
    fn has_cursor(&self) -> bool {
        self.cursor.row == self.rows.len()
    }

    fn click(&self) -> Option<f32> {
        self.touch.filter(|_| self.has_cursor() && self.actions.clicked)
    }

    fn accepted(&self) -> bool {
        self.click().is_some() || (self.has_cursor() && self.actions.pressed(Action::Accept))
    }

    fn step(&self) -> i32 {
        let [less, more] = [Action::MenuLeft, Action::MenuRight]
            .map(|way| i32::from(self.has_cursor() && self.actions.pressed(way)));
        more - less
    }

    fn add(&mut self, label: &str, value: Block) {
        let label = text(label, BODY, if self.has_cursor() { TEAL } else { PAPER });
        let label =
            block(Node { overflow: Overflow::clip_x(), min_width: px(0), ..default() }, [label]);
        let parts = row(0.0, [label, value.with(|node| node.flex_shrink = 0.0)]);
        self.push(parts.with(|node| {
            (node.padding, node.justify_content) =
                (UiRect::horizontal(px(2.0 * GAP)), JustifyContent::SpaceBetween)
        }));
    }

    fn push(&mut self, row: Block) {
        let row = row.with(|node| {
            (node.width, node.height, node.border_radius) =
                (px(WIDTH), px(HEIGHT), BorderRadius::all(px(GAP / 2.0)))
        });
        let fill = PAPER.with_alpha(if self.has_cursor() { 0.07 } else { 0.012 });
        self.rows.push(row.filled(fill).numbered(self.rows.len()));
    }
}
