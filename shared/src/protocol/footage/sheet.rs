//! Rows of whole numbers that follow each other in time, coded column by column.
//!
//! A column is its first number, and then either nothing more, or its steps, or the changes in its steps:
//! whichever is smaller. So standing still costs nothing, and running straight on only its rounding.

use super::coder::{Decoder, Encoder, Model};
use crate::protocol::{Malformed, require};

/// Declares a struct of whole numbers that can be a row. New fields go at the end, and are zero in
/// older sheets.
macro_rules! row {
    ($(#[$about:meta])* struct $name:ident { $($(#[$doc:meta])* $field:ident,)+ }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub(super) struct $name { $($(#[$doc])* $field: i32,)+ }

        impl $name {
            pub(super) const WIDTH: usize = [$(stringify!($field)),+].len();

            pub(super) fn cells(self) -> [i32; Self::WIDTH] {
                [$(self.$field),+]
            }

            pub(super) fn from_cells([$($field),+]: [i32; Self::WIDTH]) -> Self {
                Self { $($field),+ }
            }
        }
    };
}
pub(super) use row;

/// Codes sheets with the same columns. What it learns from one serves the next.
pub(super) struct Sheets {
    /// Of the rows and the columns.
    sizes: [Model; 2],
    columns: Vec<Column>,
}

#[derive(Clone, Default)]
struct Column {
    /// Its numbers wrap at so many bits.
    bits: u32,
    order: Model,
    /// Of the first number, of steps, and of changes in steps.
    models: [Model; 3],
}

/// Column after column.
pub(super) struct Sheet(Vec<Vec<i32>>);

impl Sheets {
    pub(super) fn new(bits: impl IntoIterator<Item = u32>) -> Self {
        let columns = bits.into_iter().map(|bits| Column { bits, ..Column::default() });
        Self { sizes: Default::default(), columns: columns.collect() }
    }

    /// With columns that never wrap.
    pub(super) fn plain(width: usize) -> Self {
        Self::new(vec![i32::BITS; width])
    }

    pub(super) fn put(&mut self, out: &mut Encoder, rows: &[impl AsRef<[i32]>]) {
        self.sizes[0].code(out, rows.len() as i32);
        let Some(first) = rows.first() else { return };
        self.sizes[1].code(out, self.columns.len() as i32);
        let mut series = [Vec::new(), Vec::new()];
        for (index, Column { bits, order, models }) in self.columns.iter_mut().enumerate() {
            let wrap = |difference: i32| difference << (32 - *bits) >> (32 - *bits);
            let [steps, changes] = &mut series;
            steps.clear();
            steps.extend(differences(rows.iter().map(|row| row.as_ref()[index])).map(wrap));
            changes.clear();
            let mut chosen = 0;
            if steps.iter().any(|&step| step != 0) {
                changes.extend(differences([0].iter().chain(&*steps).copied()).map(wrap));
                chosen = if bulk(changes) < bulk(steps) { 2 } else { 1 };
            }
            order.code(out, chosen as i32);
            models[0].code(out, first.as_ref()[index]);
            if chosen > 0 {
                series[chosen - 1].iter().for_each(|&number| _ = models[chosen].code(out, number));
            }
        }
    }

    pub(super) fn take(
        &mut self,
        input: &mut Decoder,
        max_rows: usize,
    ) -> Result<Sheet, Malformed> {
        let rows = self.sizes[0].code(input, 0) as usize;
        require(rows <= max_rows, "too many rows")?;
        let width = if rows > 0 { self.sizes[1].code(input, 0) as usize } else { 0 };
        require(width <= self.columns.len(), "more columns than this game knows")?;
        let columns = self.columns[..width].iter_mut().map(|Column { order, models, .. }| {
            let order = order.code(input, 0) as usize;
            require(order < models.len(), "an unknown order")?;
            let (mut column, mut step) = (vec![models[0].code(input, 0); rows], 0_i32);
            for row in (1..rows).filter(|_| order > 0) {
                let number = models[order].code(input, 0);
                step = if order == 1 { number } else { step.wrapping_add(number) };
                column[row] = column[row - 1].wrapping_add(step);
            }
            Ok(column)
        });
        columns.collect::<Result<_, _>>().map(Sheet)
    }
}

impl Sheet {
    pub(super) fn len(&self) -> usize {
        self.0.first().map_or(0, Vec::len)
    }

    /// A number whose column wraps may be whole turns off.
    pub(super) fn row(&self, row: usize) -> impl Iterator<Item = i32> {
        self.0.iter().map(move |column| column[row])
    }

    pub(super) fn rows<const WIDTH: usize>(&self) -> impl Iterator<Item = [i32; WIDTH]> {
        let cell = |row: usize, column: usize| self.0.get(column).map_or(0, |all| all[row]);
        (0..self.len()).map(move |row| std::array::from_fn(|column| cell(row, column)))
    }
}

fn differences(numbers: impl Iterator<Item = i32> + Clone) -> impl Iterator<Item = i32> {
    numbers.clone().skip(1).zip(numbers).map(|(new, old)| new.wrapping_sub(old))
}

/// It grows about as the bits that they take.
fn bulk(numbers: &[i32]) -> u32 {
    let bits = |number: &i32| 32 - number.unsigned_abs().leading_zeros() + u32::from(*number != 0);
    numbers.iter().map(bits).sum()
}
