//! A few seconds of a match as it happened, packed by itself: a reel of a replay, or a kill-cam.
//!
//! It holds each tick's world just as clients were sent it, each player's glances, and every shot. Most of
//! that is [sheets](sheet). Movers, projectiles and verdicts are bits, as in a snapshot.

mod coder;
mod discharge;
mod glance;
mod sheet;

use std::sync::Arc;
use std::time::Duration;

use self::coder::{Decoder, Encoder, Model};
pub use self::discharge::Discharge;
pub use self::glance::Glance;
use self::sheet::Sheets;
use super::bits::{Reader, Writer};
use super::motion::Motion;
use super::table::{Row, Table};
use super::{Malformed, Veil, Verdict, World, require};
use crate::map::MAX_MOVERS;
use crate::sim::{MAX_PLAYERS, PlayerId, Rules};
use crate::time::Tick;

/// The most moments that are packed together, as the time that they take.
pub(crate) const MAX_FOOTAGE: Duration = Duration::from_secs(4);
/// A verdict takes at least so many bits.
const VERDICT_BITS: usize = 16;

/// One tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    pub(crate) tick: Tick,
    pub(crate) world: Arc<World>,
    /// In the order of their players.
    pub(crate) glances: Vec<Glance>,
    pub(crate) shots: Vec<Discharge>,
}

impl Moment {
    /// `glances` are in the order of their players.
    pub fn new(tick: Tick, world: Arc<World>, glances: Vec<Glance>, shots: Vec<Discharge>) -> Self {
        Self { tick, world, glances, shots }
    }

    pub(crate) fn glance(&self, player: PlayerId) -> Option<&Glance> {
        let index = self.glances.binary_search_by_key(&player, |glance| glance.player);
        index.ok().map(|index| &self.glances[index])
    }

    /// With only what is a `viewer`'s own, and the players who have a bit in `shown`.
    pub(crate) fn only(&self, viewer: PlayerId, shown: u128) -> Self {
        let shots = self.shots.iter().filter(|shot| shot.shooter == viewer);
        Self {
            tick: self.tick,
            world: Arc::new(self.world.behind(&Veil::over(!shown))),
            glances: Vec::from_iter(self.glance(viewer).map(|glance| glance.hiding(0))),
            shots: shots.map(|shot| Discharge { hidden: [0; 2], ..shot.clone() }).collect(),
        }
    }
}

/// There is at least one moment, and they are in order.
pub(crate) fn pack(moments: &[Arc<Moment>]) -> Vec<u8> {
    let (mut out, mut bits, first) = (Encoder::new(), Writer::default(), moments[0].tick);
    let ticks = Vec::from_iter(moments.iter().map(|moment| [(moment.tick - first) as i32]));
    Sheets::plain(1).put(&mut out, &ticks);
    put_tables(&mut out, moments.iter().map(|moment| &moment.world.players));
    put_tables(&mut out, moments.iter().map(|moment| &moment.world.targets));

    let mut last = &Motion::default();
    for Moment { world, .. } in moments.iter().map(Arc::as_ref) {
        if bits.flag((&world.motion.runs, &world.motion.legs) != (&last.runs, &last.legs)) {
            world.motion.put(&mut bits, last, &|id| world.eye_steps(id));
        }
        last = &world.motion;
    }

    let mut glances = vec![Vec::new(); MAX_PLAYERS];
    let mut shots = Vec::new();
    for (index, moment) in moments.iter().enumerate() {
        for glance in &moment.glances {
            let mut cells = glance.numbers.cells();
            cells[0] = index as i32;
            glances[usize::from(glance.player.0)].push(cells);
        }
        shots.extend(moment.shots.iter().map(|shot| (index, shot)));
    }
    let mut sheets = Sheets::plain(glance::Numbers::WIDTH);
    glances.iter().for_each(|rows| sheets.put(&mut out, rows));

    // One shooter's shots are much alike.
    shots.sort_by_key(|(_, shot)| shot.shooter);
    let rows = Vec::from_iter(shots.iter().map(|&(index, shot)| shot.cells(index)));
    Sheets::plain(discharge::Numbers::WIDTH).put(&mut out, &rows);
    for (index, Discharge { verdict, leads, .. }) in shots {
        verdict.put(&mut bits, moments[index].tick);
        bits.count(leads.len() as u32, 0);
        for &(mover, ticks) in leads {
            bits.count(mover as u32, 2);
            bits.put(ticks.to_bits(), 32);
        }
    }
    let bits = bits.finish();
    [&first.0.to_le_bytes()[..], &(bits.len() as u32).to_le_bytes(), &bits, &out.finish()].concat()
}

/// What it returns is in order, and sound for `rules`.
pub(crate) fn unpack(rules: &Rules, bytes: &[u8]) -> Result<Vec<Moment>, Malformed> {
    let parts = || {
        let (first, rest) = bytes.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let (bits, sheets) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some((Tick(i64::from_le_bytes(*first)), bits, sheets))
    };
    let (first, bits, sheets) = parts().ok_or_else(|| Malformed("cut short".into()))?;
    require(first.is_possible(), "an impossible tick")?;
    let max_shots = bits.len() * 8 / VERDICT_BITS;
    let (mut input, mut bits) = (Decoder::new(sheets), Reader::new(bits));

    let ticks = Sheets::plain(1).take(&mut input, rules.rate.ticks_in(MAX_FOOTAGE) as usize)?;
    let ticks = Vec::from_iter(ticks.rows().map(|[ticks]| first + ticks.into()));
    let is_in_order = ticks.first() == Some(&first) && ticks.is_sorted_by(|a, b| a < b);
    require(is_in_order, "moments out of order")?;
    let players = take_tables(&mut input, ticks.len(), MAX_PLAYERS)?;
    let targets = take_tables(&mut input, ticks.len(), rules.map.targets.len())?;

    let (mut moments, mut last) = (Vec::with_capacity(ticks.len()), Motion::default());
    for (tick, (players, targets)) in ticks.into_iter().zip(players.into_iter().zip(targets)) {
        let mut world = World { players, targets, ..World::default() };
        if bits.flag()? {
            last = Motion::take(&mut bits, tick, &last, &|id| world.eye_steps(id))?;
        }
        world.motion = Motion { tick, ..last.clone() };
        world.check(rules)?;
        moments.push(Moment::new(tick, Arc::new(world), Vec::new(), Vec::new()));
    }

    let mut sheets = Sheets::plain(glance::Numbers::WIDTH);
    for player in (0..MAX_PLAYERS as u8).map(PlayerId) {
        for mut cells in sheets.take(&mut input, moments.len())?.rows() {
            let moment = nth(&mut moments, std::mem::take(&mut cells[0]))?;
            moment.glances.push(Glance { player, numbers: glance::Numbers::from_cells(cells) });
        }
    }
    // A player runs at most two steps in a tick.
    let max_shots = max_shots.min(2 * MAX_PLAYERS * moments.len());
    for cells in Sheets::plain(discharge::Numbers::WIDTH).take(&mut input, max_shots)?.rows() {
        let moment = nth(&mut moments, cells[0])?;
        let verdict = Verdict::take(&mut bits, moment.tick)?;
        let leads = (0..bits.length(0, MAX_MOVERS)?)
            .map(|_| Ok((bits.length(2, MAX_MOVERS)?, f32::from_bits(bits.take(32)?))));
        let leads = leads.collect::<Result<_, Malformed>>()?;
        moment.shots.push(Discharge::from_cells(rules, cells, (leads, verdict))?);
    }
    Ok(moments)
}

fn nth(moments: &mut [Moment], index: i32) -> Result<&mut Moment, Malformed> {
    moments.get_mut(index as usize).ok_or_else(|| Malformed("no such moment".into()))
}

fn sheets_of<T: Row>() -> Sheets {
    Sheets::new(T::COLUMNS.iter().map(|column| column.field.bits))
}

/// A sheet for each row of a table, down the moments. That of a row that is never set is empty.
fn put_tables<'a, T: Row>(out: &mut Encoder, tables: impl Iterator<Item = &'a Table<T>> + Clone) {
    let (count, blank) = (tables.clone().map(Table::len).max(), vec![0; T::COLUMNS.len()]);
    let (count, mut sheets) = (count.unwrap_or(0), sheets_of::<T>());
    Model::default().code(out, count as i32);
    for index in 0..count {
        let rows = Vec::from_iter(tables.clone().map(|table| table.cells(index).unwrap_or(&blank)));
        sheets.put(out, if rows.iter().all(|row| *row == blank) { &[] } else { &rows[..] });
    }
}

fn take_tables<T: Row>(
    input: &mut Decoder,
    moments: usize,
    max_rows: usize,
) -> Result<Vec<Table<T>>, Malformed> {
    let (count, mut sheets) = (Model::default().code(input, 0) as usize, sheets_of::<T>());
    require(count <= max_rows, "a table is too long")?;
    let mut tables = Vec::from_iter((0..moments).map(|_| Table::blank(count)));
    for index in 0..count {
        let sheet = sheets.take(input, moments)?;
        for (row, table) in tables.iter_mut().enumerate().take(sheet.len()) {
            let cells = table.cells_mut(index).iter_mut().zip(T::COLUMNS).zip(sheet.row(row));
            cells.for_each(|((cell, column), number)| *cell = column.field.wrap(number));
        }
    }
    Ok(tables)
}

/// A set of slots as four columns.
fn split(set: u128) -> [i32; 4] {
    [0, 32, 64, 96].map(|shift| (set >> shift) as i32)
}

fn join(words: [i32; 4]) -> u128 {
    words.into_iter().rfold(0, |set, word| set << 32 | u128::from(word as u32))
}
