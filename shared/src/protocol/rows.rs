//! A table's difference, row by row. Each row is coded once, and each client gets those that it may see.
//!
//! A row is there if its first column is not zero. After a code for each column come the slots whose
//! rows have come or gone, and then each row that is there: whole if it is new, and else as its errors.

use super::bits::{Reader, Snippets, Writer, fold, unfold};
use super::table::{Column, ORDER_BITS, Row, Table, order_for};
use super::{Malformed, require};

/// The bits of a slot's number. A set of slots is a `u128`.
const SLOT_BITS: u32 = 7;

/// How a column's errors are coded, by how many of them are not zero.
#[derive(Clone, Copy, PartialEq)]
enum Code {
    /// None, and they take no bits.
    Still,
    /// Few. They are flagged, but only in a row whose one flag for all rare columns is set.
    Rare,
    /// Some. Each has a flag.
    Flagged,
    Dense,
}

const CODES: [Code; 4] = [Code::Still, Code::Rare, Code::Flagged, Code::Dense];

pub(super) struct Rows {
    /// The slots that have a row: now, and in the baseline.
    present: [u128; 2],
    /// The columns' codes, and then a snippet for each slot.
    coded: Snippets,
}

/// The numbers of the bits that are set.
fn slots(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(slot)
    })
}

fn present<T: Row>(table: &Table<T>) -> u128 {
    let is_there = |&slot: &usize| table.cells(slot).is_some_and(|cells| cells[0] != 0);
    (0..table.len()).filter(is_there).fold(0, |set, slot| set | 1 << slot)
}

impl Rows {
    pub(super) fn new<T: Row>(table: &Table<T>, baseline: &Table<T>, seconds: f32) -> Self {
        let present = [table, baseline].map(present);
        let (kept, width) = (present[0] & present[1], T::COLUMNS.len());
        let mut errors = Vec::with_capacity(kept.count_ones() as usize * width);
        for (new, old) in slots(kept).filter_map(|slot| table.cells(slot).zip(baseline.cells(slot)))
        {
            errors.extend(T::COLUMNS.iter().enumerate().map(|(column, Column { field, .. })| {
                fold(field.difference(new[column], field.expect(column, old, new, seconds)))
            }));
        }
        let code = |column| choose(errors.iter().skip(column).step_by(width).copied());
        let (codes, mut coded) = (Vec::from_iter((0..width).map(code)), Snippets::default());
        coded.add(|out| {
            for &(code, order) in &codes {
                out.put(code as u32 | order << 2, 2 + ORDER_BITS * u32::from(code != Code::Still));
            }
        });
        let mut rows = errors.chunks_exact(width);
        for slot in 0..table.len() {
            let row = (kept >> slot & 1 == 1).then(|| rows.next()).flatten();
            coded.add(|out| row.into_iter().for_each(|row| put_errors(out, &codes, row)));
        }
        Self { present, coded }
    }

    /// `table` is the one that it was made of. `hidden` are the slots left out: now, and in the baseline.
    pub(super) fn put<T: Row>(&self, out: &mut Writer, table: &Table<T>, hidden: [u128; 2]) {
        let [has, had] = [0, 1].map(|age| self.present[age] & !hidden[age]);
        self.coded.put(out, 0);
        out.count((has ^ had).count_ones(), 0);
        slots(has ^ had).for_each(|slot| out.put(slot as u32, SLOT_BITS));
        for slot in slots(has) {
            if had >> slot & 1 == 1 {
                self.coded.put(out, 1 + slot);
            } else {
                let cells = table.cells(slot).into_iter().flatten().zip(T::COLUMNS);
                cells.for_each(|(&cell, Column { field, .. })| out.put(cell as u32, field.bits));
            }
        }
    }

    pub(super) fn take<T: Row>(
        bits: &mut Reader,
        baseline: &Table<T>,
        seconds: f32,
    ) -> Result<Table<T>, Malformed> {
        let codes = T::COLUMNS.iter().map(|_| match CODES[bits.take(2)? as usize] {
            Code::Still => Ok((Code::Still, 0)),
            code => Ok((code, bits.take(ORDER_BITS)?)),
        });
        let (codes, had) = (codes.collect::<Result<Vec<_>, Malformed>>()?, present(baseline));
        let mut has = had;
        for _ in 0..bits.length(0, T::MAX_ROWS)? {
            has ^= 1 << bits.take(SLOT_BITS)?;
        }
        let mut table = Table::blank((u128::BITS - has.leading_zeros()) as usize);
        for slot in slots(has) {
            let (new, old) = (table.cells_mut(slot), baseline.cells(slot));
            let old = old.filter(|_| had >> slot & 1 == 1);
            let is_rare = old.is_some() && bits.flag()?;
            for (column, Column { field, .. }) in T::COLUMNS.iter().enumerate() {
                new[column] = field.wrap(match old {
                    None => bits.take(field.bits)? as i32,
                    Some(old) => {
                        let error = unfold(take_error(bits, codes[column], is_rare)?);
                        field.expect(column, old, new, seconds).wrapping_add(error)
                    }
                });
            }
            require(new[0] != 0, "a row that is there and is not")?;
        }
        Ok(table)
    }
}

/// A column's code and its order.
fn choose(errors: impl ExactSizeIterator<Item = u32> + Clone) -> (Code, u32) {
    let changed = errors.clone().filter(|&error| error != 0);
    let code = match changed.clone().count() * 100 {
        0 => Code::Still,
        share if share < 12 * errors.len() => Code::Rare,
        share if share < 70 * errors.len() => Code::Flagged,
        _ => return (Code::Dense, order_for(errors)),
    };
    (code, order_for(changed.map(|error| error - 1)))
}

fn put_errors(out: &mut Writer, codes: &[(Code, u32)], row: &[u32]) {
    let cells = || codes.iter().zip(row);
    let is_rare = out.flag(cells().any(|(&(code, _), &error)| code == Code::Rare && error != 0));
    for (&(code, order), &error) in cells() {
        match code {
            Code::Dense => out.count(error, order),
            Code::Still => {}
            Code::Rare if !is_rare => {}
            Code::Rare | Code::Flagged => {
                if out.flag(error != 0) {
                    out.count(error - 1, order);
                }
            }
        }
    }
}

fn take_error(
    bits: &mut Reader,
    (code, order): (Code, u32),
    is_rare: bool,
) -> Result<u32, Malformed> {
    Ok(match code {
        Code::Dense => bits.count(order)?,
        Code::Still => 0,
        Code::Rare if !is_rare => 0,
        Code::Rare | Code::Flagged if bits.flag()? => bits.count(order)?.wrapping_add(1),
        Code::Rare | Code::Flagged => 0,
    })
}
