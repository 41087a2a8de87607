//! Rows of quantised numbers, and their coding as a difference from earlier rows.
//!
//! A table goes column by column, since a column's values change alike: most do not change at all
//! and cost one bit, and each of the others picks the code that suits it in this very tick.

use std::f32::consts::TAU;

use super::bits::{Reader, Writer, fold, unfold};
use super::{Malformed, require};

/// The bits that state a column's code.
pub(super) const ORDER_BITS: u32 = 4;

/// How a number is kept. It wraps at `bits`, so that any bits are a valid value.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub(super) bits: u32,
    /// In steps.
    least: i32,
    /// The size of one step.
    pub(super) unit: f32,
    guess: Option<Guess>,
}

/// The change in steps that both ends expect of a field, from the row as it was, the columns before
/// this one as they are now, and the seconds between. Only the error is sent.
type Guess = fn(&[i32], &[i32], f32) -> i32;

impl Field {
    pub(super) const FLAG: Self = Self::whole(1);

    /// From 0 up.
    pub(super) const fn whole(bits: u32) -> Self {
        Self { bits, least: 0, unit: 1.0, guess: None }
    }

    /// From 0 to 1 in `2^bits` steps.
    pub(super) const fn share(bits: u32) -> Self {
        Self { unit: 1.0 / (1 << bits) as f32, ..Self::whole(bits + 1) }
    }

    /// As far below 0 as above it.
    pub(super) const fn signed(bits: u32, unit: f32) -> Self {
        Self { bits, least: -(1 << (bits - 1)), unit, guess: None }
    }

    pub(super) const fn angle(bits: u32) -> Self {
        Self::signed(bits, TAU / (1 << bits) as f32)
    }

    pub(super) const fn guessed(self, guess: Guess) -> Self {
        Self { guess: Some(guess), ..self }
    }

    /// The shortest way round.
    pub(super) fn difference(self, to: i32, from: i32) -> i32 {
        to.wrapping_sub(from) << (32 - self.bits) >> (32 - self.bits)
    }

    pub(super) fn wrap(self, steps: i32) -> i32 {
        (steps.wrapping_sub(self.least) & ((1 << self.bits) - 1)) + self.least
    }

    pub(super) fn expect(self, column: usize, old: &[i32], new: &[i32], seconds: f32) -> i32 {
        old[column].wrapping_add(self.guess.map_or(0, |guess| guess(old, &new[..column], seconds)))
    }
}

/// One field of a `T`.
pub(super) struct Column<T> {
    pub(super) field: Field,
    pub(super) get: fn(&T) -> f32,
    pub(super) set: fn(&mut T, f32),
}

/// The [`Column`] for a field, which is an `f32`, a `u8` or a `bool`.
macro_rules! replicate {
    ($($path:ident).+, $field:expr) => {
        Column {
            field: $field,
            get: |row| row.$($path).+.into(),
            set: |row, number| row.$($path).+ = super::table::Number::of(number),
        }
    };
}
pub(super) use replicate;

pub(super) trait Number {
    fn of(number: f32) -> Self;
}

impl Number for f32 {
    fn of(number: f32) -> Self {
        number
    }
}

impl Number for u8 {
    fn of(number: f32) -> Self {
        number as u8
    }
}

impl Number for bool {
    fn of(number: f32) -> Self {
        number != 0.0
    }
}

/// What has a row in a table.
pub(super) trait Row: Default + 'static {
    const COLUMNS: &[Column<Self>];
    const MAX_ROWS: usize;
}

/// Row after row. A row that was never set is all zeros.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Table<T>(Vec<i32>, std::marker::PhantomData<T>);

impl<T: Row> Table<T> {
    const WIDTH: usize = T::COLUMNS.len();

    pub(super) fn blank(rows: usize) -> Self {
        Self(vec![0; rows * Self::WIDTH], std::marker::PhantomData)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len() / Self::WIDTH
    }

    pub(super) fn set(&mut self, index: usize, row: &T) {
        self.0.resize(self.0.len().max((index + 1) * Self::WIDTH), 0);
        for (cell, Column { field, get, .. }) in
            self.0[index * Self::WIDTH..].iter_mut().zip(T::COLUMNS)
        {
            *cell = field.wrap((get(row) / field.unit).round() as i32);
        }
    }

    pub(super) fn cells(&self, index: usize) -> Option<&[i32]> {
        self.0.get(index * Self::WIDTH..(index + 1) * Self::WIDTH)
    }

    pub(super) fn cells_mut(&mut self, index: usize) -> &mut [i32] {
        &mut self.0[index * Self::WIDTH..][..Self::WIDTH]
    }

    pub(super) fn restore(cells: &[i32]) -> T {
        let mut row = T::default();
        for (&cell, Column { field, set, .. }) in cells.iter().zip(T::COLUMNS) {
            set(&mut row, cell as f32 * field.unit);
        }
        row
    }

    pub(super) fn rows(&self) -> impl ExactSizeIterator<Item = T> {
        self.0.chunks_exact(Self::WIDTH).map(Self::restore)
    }

    pub(super) fn put(&self, out: &mut Writer, baseline: &Self, seconds: f32) {
        out.count(self.len() as u32, 4);
        let (old, mut errors) = (baseline.resized(self.len()), Vec::with_capacity(self.len()));
        for (column, Column { field, .. }) in T::COLUMNS.iter().enumerate() {
            let rows = old.chunks_exact(Self::WIDTH).zip(self.0.chunks_exact(Self::WIDTH));
            errors.clear();
            errors.extend(rows.map(|(old, new)| {
                fold(field.difference(new[column], field.expect(column, old, new, seconds)))
            }));
            put_column(out, &errors);
        }
    }

    pub(super) fn take(
        bits: &mut Reader,
        baseline: &Self,
        seconds: f32,
    ) -> Result<Self, Malformed> {
        let mut errors = vec![0; bits.length(4, T::MAX_ROWS)?];
        let old = baseline.resized(errors.len());
        let mut cells = old.clone();
        for (column, Column { field, .. }) in T::COLUMNS.iter().enumerate() {
            take_column(bits, &mut errors)?;
            let rows = old.chunks_exact(Self::WIDTH).zip(cells.chunks_exact_mut(Self::WIDTH));
            for ((old, new), &error) in rows.zip(&errors) {
                let expected = field.expect(column, old, new, seconds);
                new[column] = field.wrap(expected.wrapping_add(unfold(error)));
            }
        }
        Ok(Self(cells, std::marker::PhantomData))
    }

    fn resized(&self, rows: usize) -> Vec<i32> {
        let mut cells = self.0.clone();
        cells.resize(rows * Self::WIDTH, 0);
        cells
    }
}

/// Where this many of a column's values are not zero, all are listed. Otherwise each of those is
/// listed with the zeros before it, in a code of the order that this returns.
fn gap_order(changed: usize, rows: usize) -> Option<u32> {
    (changed * 5 < rows * 2).then(|| (rows / changed).ilog2())
}

/// The best order for a number is about its length in bits.
pub(super) fn order_for(numbers: impl Iterator<Item = u32>) -> u32 {
    let (length, count) =
        numbers.fold((0, 0), |(sum, count), n| (sum + (n + 1).ilog2(), count + 1));
    ((length + count / 2) / count.max(1)).min((1 << ORDER_BITS) - 1)
}

fn put_column(out: &mut Writer, errors: &[u32]) {
    let changed = errors.iter().filter(|&&error| error != 0).count();
    out.count(changed as u32, 0);
    if changed == 0 {
        return;
    }
    let gaps = gap_order(changed, errors.len());
    let least = u32::from(gaps.is_some());
    let order = order_for(errors.iter().filter_map(|error| error.checked_sub(least)));
    out.put(order, ORDER_BITS);
    let mut next = 0;
    for (row, &error) in (0..).zip(errors).filter(|(_, error)| **error >= least) {
        if let Some(gaps) = gaps {
            out.count(row - std::mem::replace(&mut next, row + 1), gaps);
        }
        out.count(error - least, order);
    }
}

fn take_column(bits: &mut Reader, errors: &mut [u32]) -> Result<(), Malformed> {
    errors.fill(0);
    let changed = bits.length(0, errors.len())?;
    if changed == 0 {
        return Ok(());
    }
    let order = bits.take(ORDER_BITS)?;
    let Some(gaps) = gap_order(changed, errors.len()) else {
        return errors.iter_mut().try_for_each(|error| bits.count(order).map(|read| *error = read));
    };
    let mut row = 0;
    for _ in 0..changed {
        row += bits.length(gaps, errors.len())?;
        require(row < errors.len(), "a row past the end of its table")?;
        errors[row] = bits.count(order)?.wrapping_add(1);
        row += 1;
    }
    Ok(())
}
