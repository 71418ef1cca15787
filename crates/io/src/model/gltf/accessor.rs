//! Typed, strided and sparse views of a buffer.

use std::ops::RangeInclusive;

use bytes::Bytes;
use lantern_math::Number;

use super::document::Document;
use super::schema;
use crate::Result;
use crate::error::bail;

/// An accessor whose every element is known to lie in its buffer.
pub(super) struct Accessor {
    pub count: usize,
    /// Absent if the elements are zero.
    dense: Option<Array>,
    /// The places, in rising order, and the values that replace some elements.
    sparse: Option<(Vec<u32>, Array)>,
}

struct Array {
    bytes: Bytes,
    stride: usize,
    format: Format,
}

#[derive(Clone, Copy)]
struct Format {
    component: Component,
    width: usize,
    normalized: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Accessor {
    /// Opens an accessor whose elements must have a number of components in `widths`.
    pub fn open(document: &Document, index: usize, widths: RangeInclusive<usize>) -> Result<Self> {
        schema::with(&document.root.accessors, "accessor", index, |accessor| {
            let name = &accessor.r#type;
            let width = ["SCALAR", "VEC2", "VEC3", "VEC4"].iter().position(|known| known == name);
            let Some(width) = width.map(|k| k + 1).filter(|width| widths.contains(width)) else {
                bail!("its type is {name:?}, where {} components are needed", widths.start());
            };
            let component = Component::of(accessor.component_type)?;
            let format = Format { component, width, normalized: accessor.normalized };
            let (offset, count) = (accessor.byte_offset, accessor.count);
            let dense =
                accessor.buffer_view.map(|view| format.array(document, view, offset, count));
            let sparse =
                accessor.sparse.as_ref().map(|sparse| format.sparse(document, sparse, count));
            Ok(Self { count, dense: dense.transpose()?, sparse: sparse.transpose()? })
        })
    }

    /// The elements at `places`, which must be below `count`. Components they lack are 1.
    pub fn read<const N: usize, T>(
        &self,
        places: impl Iterator<Item = usize>,
        convert: impl Fn([f64; N]) -> T,
    ) -> Vec<T> {
        match (&self.dense, &self.sparse) {
            (Some(dense), None)
                if dense.format.component == Component::F32 && dense.format.width == N =>
            {
                let floats = |place| {
                    let floats = dense.bytes[place * dense.stride..][..4 * N].as_chunks().0;
                    std::array::from_fn(|k| f32::from_le_bytes(floats[k]).into())
                };
                places.map(floats).map(convert).collect()
            }
            _ => places.map(|place| convert(self.element(place))).collect(),
        }
    }

    /// Every element of a scalar accessor, as an index.
    pub fn read_indices(&self) -> Result<Vec<u32>> {
        match (&self.dense, &self.sparse) {
            (Some(dense), None) => dense.indices(),
            _ => Ok(self.read(0..self.count, |[index]| index as u32)),
        }
    }

    #[inline]
    fn element<const N: usize>(&self, place: usize) -> [f64; N] {
        if let Some((places, values)) = &self.sparse
            && let Ok(found) = places.binary_search_by_key(&place, |&place| place as usize)
        {
            return values.element(found);
        }
        self.dense.as_ref().map_or([0.0; N], |dense| dense.element(place))
    }
}

impl Format {
    fn array(self, document: &Document, view: usize, offset: usize, count: usize) -> Result<Array> {
        let (bytes, stride) = document.view(view)?;
        let size = self.component.bytes() * self.width;
        let stride = stride.unwrap_or(size);
        if stride < size {
            bail!(
                "its elements of {size} bytes overlap at buffer view {view}'s stride of {stride}"
            );
        }
        let last = count.checked_sub(1);
        let length = last.map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let (end, held) = (offset.saturating_add(length), bytes.len());
        if end > held {
            bail!("its {count} elements do not fit in the {held} bytes of buffer view {view}");
        }
        Ok(Array { bytes: bytes.slice(offset..end), stride, format: self })
    }

    fn sparse(
        self,
        document: &Document,
        sparse: &schema::Sparse,
        of: usize,
    ) -> Result<(Vec<u32>, Array)> {
        let schema::Sparse { count, indices, values } = sparse;
        let component = Component::of(indices.component_type)?;
        let format = Self { component, width: 1, normalized: false };
        let places =
            format.array(document, indices.buffer_view, indices.byte_offset, *count)?.indices()?;
        if !places.is_sorted_by(|a, b| a < b) || places.last().is_some_and(|&k| k as usize >= of) {
            bail!("its sparse indices must rise and stay below its count of {of}");
        }
        Ok((places, self.array(document, values.buffer_view, values.byte_offset, *count)?))
    }
}

impl Array {
    #[inline]
    fn element<const N: usize>(&self, place: usize) -> [f64; N] {
        let Format { component, width, normalized } = self.format;
        let mut element = [1.0; N];
        for (k, value) in element.iter_mut().enumerate().take(width) {
            let b = &self.bytes[place * self.stride + k * component.bytes()..];
            let (stored, full): (f64, f64) = match component {
                Component::I8 => ((b[0] as i8).into(), i8::MAX.into()),
                Component::U8 => (b[0].into(), u8::MAX.into()),
                Component::I16 => (i16::from_le_bytes([b[0], b[1]]).into(), i16::MAX.into()),
                Component::U16 => (u16::from_le_bytes([b[0], b[1]]).into(), u16::MAX.into()),
                Component::U32 => {
                    (u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), u32::MAX.into())
                }
                Component::F32 => (f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), 1.0),
            };
            let is_scaled = normalized && component != Component::F32;
            *value = if is_scaled { (stored / full).greater(-1.0) } else { stored };
        }
        element
    }

    fn indices(&self) -> Result<Vec<u32>> {
        let elements = self.bytes.chunks(self.stride);
        Ok(match self.format.component {
            Component::U8 => elements.map(|b| b[0].into()).collect(),
            Component::U16 => elements.map(|b| u16::from_le_bytes([b[0], b[1]]).into()).collect(),
            Component::U32 => {
                elements.map(|b| u32::from_le_bytes([b[0], b[1], b[2], b[3]])).collect()
            }
            _ => bail!("indices must be unsigned integers"),
        })
    }
}

impl Component {
    fn of(code: u32) -> Result<Self> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => bail!("{code} is not a component type"),
        })
    }

    fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}
