//! Reads single items of an accessor where they lie, so that a mesh costs what it uses of its
//! buffers and no more. Any stride, any number type, sparse or not.

use bytes::{Buf, Bytes};
use glam::{Mat4, Vec4};
use gltf::json::accessor::ComponentType;
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::container::Container;
use super::{damaged, find};
use crate::document::DocumentError;

pub(super) struct Accessor {
    pub(super) count: usize,
    /// Numbers in an item. Those that it lacks read as (0, 0, 0, 1).
    width: usize,
    normalized: bool,
    /// All zeros without it.
    base: Option<Column>,
    /// How many items differ from the base, their indices in rising order, and their values.
    sparse: Option<(usize, Column, Column)>,
}

struct Column {
    bytes: Bytes,
    stride: usize,
    kind: ComponentType,
}

impl Column {
    /// One that is known to hold `count` items of `width` numbers.
    fn open(
        container: &Container,
        (view, offset): (Index<json::buffer::View>, u64),
        kind: ComponentType,
        (count, width): (usize, usize),
    ) -> Result<Self, DocumentError> {
        let (bytes, stride) = container.view(view)?;
        let size = width * kind.size();
        let stride = stride.unwrap_or(size);
        let needed =
            count.checked_sub(1).map_or(0, |gaps| gaps as u128 * stride as u128 + size as u128);
        if u128::from(offset) + needed > bytes.len() as u128 {
            return Err(damaged("an accessor reaches past its buffer"));
        }
        Ok(Self { bytes: bytes.slice(offset as usize..), stride, kind })
    }

    /// The number, and the largest that its type holds.
    fn number(&self, item: usize, component: usize) -> (f64, f64) {
        let mut bytes = &self.bytes[item * self.stride + component * self.kind.size()..];
        match self.kind {
            ComponentType::I8 => (bytes.get_i8().into(), i8::MAX.into()),
            ComponentType::U8 => (bytes.get_u8().into(), u8::MAX.into()),
            ComponentType::I16 => (bytes.get_i16_le().into(), i16::MAX.into()),
            ComponentType::U16 => (bytes.get_u16_le().into(), u16::MAX.into()),
            ComponentType::U32 => (bytes.get_u32_le().into(), u32::MAX.into()),
            ComponentType::F32 => (bytes.get_f32_le().into(), 1.0),
        }
    }
}

impl Accessor {
    pub(super) fn open(
        container: &Container,
        index: Index<json::Accessor>,
    ) -> Result<Self, DocumentError> {
        let accessor = find(&container.root.accessors, index)?;
        let unknown = || damaged("an accessor of an unknown type");
        let (Valid(kind), Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err(unknown());
        };
        let (count, width) =
            (usize::try_from(accessor.count.0).map_err(damaged)?, shape.multiplicity());
        let offset = accessor.byte_offset.unwrap_or_default().0;
        let base = accessor
            .buffer_view
            .map(|view| Column::open(container, (view, offset), kind.0, (count, width)));
        let sparse = accessor.sparse.as_ref().map(
            |json::accessor::sparse::Sparse { count, indices, values, .. }| {
                let Valid(index_kind) = indices.component_type else { return Err(unknown()) };
                let count = usize::try_from(count.0).map_err(damaged)?;
                let indices = Column::open(
                    container,
                    (indices.buffer_view, indices.byte_offset.0),
                    index_kind.0,
                    (count, 1),
                )?;
                Ok((
                    count,
                    indices,
                    Column::open(
                        container,
                        (values.buffer_view, values.byte_offset.0),
                        kind.0,
                        (count, width),
                    )?,
                ))
            },
        );
        Ok(Self {
            count,
            width,
            normalized: accessor.normalized,
            base: base.transpose()?,
            sparse: sparse.transpose()?,
        })
    }

    pub(super) fn vector(&self, item: usize) -> Result<Vec4, DocumentError> {
        let (place, mut vector) = (self.locate(item)?, Vec4::W);
        for component in 0..self.width.min(4) {
            let (number, most) =
                place.map_or((0.0, 1.0), |(column, item)| column.number(item, component));
            vector[component] =
                if self.normalized { (number / most).max(-1.0) } else { number } as f32;
        }
        Ok(vector)
    }

    pub(super) fn matrix(&self, item: usize) -> Result<Mat4, DocumentError> {
        let place = self.locate(item)?.filter(|_| self.width == 16);
        let (column, item) = place.ok_or_else(|| damaged("a skin's matrices are missing"))?;
        Ok(Mat4::from_cols_array(&std::array::from_fn(|at| column.number(item, at).0 as f32)))
    }

    pub(super) fn index(&self, item: usize) -> Result<usize, DocumentError> {
        Ok(self.locate(item)?.map_or(0, |(column, item)| column.number(item, 0).0 as usize))
    }

    fn locate(&self, item: usize) -> Result<Option<(&Column, usize)>, DocumentError> {
        if item >= self.count {
            return Err(damaged("a face uses a vertex that is not there"));
        }
        if let Some((count, indices, values)) = &self.sparse {
            let (mut low, mut high) = (0, *count);
            while low < high {
                let middle = low.midpoint(high);
                match (indices.number(middle, 0).0 as usize).cmp(&item) {
                    std::cmp::Ordering::Less => low = middle + 1,
                    std::cmp::Ordering::Equal => return Ok(Some((values, middle))),
                    std::cmp::Ordering::Greater => high = middle,
                }
            }
        }
        Ok(self.base.as_ref().map(|base| (base, item)))
    }
}
