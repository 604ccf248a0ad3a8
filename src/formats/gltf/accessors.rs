//! Accessors: lists of numbers of any type, packed or interleaved, dense or sparse.

use std::rc::Rc;

use super::buffers::Buffers;
use super::schema::Accessor;
use super::{Outcome, item};

const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const BYTE: u32 = 5120;
const SHORT: u32 = 5122;
const FLOAT: u32 = 5126;
/// For an accessor that has no data to hold its count against.
const MOST_ZEROS: usize = 1 << 24;
/// How many accessors are kept once read: more than one primitive has.
const KEPT: usize = 16;

/// Finite numbers, `width` of them for each element.
pub struct Elements {
    pub numbers: Vec<f64>,
    pub width: usize,
}

impl Elements {
    pub fn len(&self) -> usize {
        self.numbers.len() / self.width
    }

    /// Numbers that an element lacks are 1, which is what a colour's alpha then is.
    pub fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        let element = &self.numbers[index * self.width..][..self.width];
        std::array::from_fn(|at| element.get(at).copied().unwrap_or(1.0))
    }
}

impl Accessor {
    pub fn width(&self) -> Outcome<usize> {
        let widths = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        widths
            .into_iter()
            .find_map(|(name, width)| (self.kind == name).then_some(width))
            .ok_or_else(|| format!("its type {:?} has no use here", self.kind))
    }

    /// What stored numbers stand for.
    pub fn elements(&self, mut numbers: Vec<f64>) -> Outcome<Elements> {
        let whole = [(BYTE, 127.0), (UNSIGNED_BYTE, 255.0), (SHORT, 32_767.0), (UNSIGNED_SHORT, 65_535.0)];
        if let Some((_, most)) =
            whole.into_iter().find(|&(kind, _)| self.normalized && kind == self.component_type)
        {
            numbers.iter_mut().for_each(|number| *number = (*number / most).max(-1.0));
        }
        Ok(Elements { numbers, width: self.width()? })
    }
}

impl Buffers<'_> {
    /// As [`accessor`](Self::accessor). Many primitives may each take a few vertices from one long list, so it is kept.
    pub fn vertex_accessor(&self, index: usize, is_strict: bool) -> Outcome<Rc<Elements>> {
        let (key, mut kept) = ((index, is_strict), self.latest_accessors.borrow_mut());
        let elements = match kept.iter().position(|entry| entry.0 == key).and_then(|at| kept.remove(at)) {
            Some((_, elements)) => elements,
            None => Rc::new(self.accessor(index, is_strict)?),
        };
        kept.truncate(KEPT - 1);
        kept.push_front((key, elements.clone()));
        Ok(elements)
    }

    /// Exporters write NaN for the normals of empty faces, so unless `is_strict` what is not finite becomes 0.
    pub fn accessor(&self, index: usize, is_strict: bool) -> Outcome<Elements> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let read = || {
            let (width, count) = (accessor.width()?, accessor.count);
            let mut numbers = self.stored(accessor, accessor.component_type, count, width)?;
            if let Some(sparse) = &accessor.sparse {
                let places = self.stored(&sparse.indices, sparse.indices.component_type, sparse.count, 1)?;
                let values = self.stored(&sparse.values, accessor.component_type, sparse.count, width)?;
                for (place, value) in places.into_iter().zip(values.chunks(width)) {
                    let element = numbers.chunks_mut(width).nth(place as usize);
                    element
                        .ok_or_else(|| {
                            format!("its sparse index {place} is out of range: it has {count} elements")
                        })?
                        .copy_from_slice(value);
                }
            }
            for number in numbers.iter_mut().filter(|number| !number.is_finite()) {
                *number =
                    if is_strict { return Err("it holds numbers that are not finite".into()) } else { 0.0 };
            }
            accessor.elements(numbers)
        };
        read().map_err(|cause| format!("accessor {index}: {cause}"))
    }

    fn stored(&self, place: &Accessor, kind: u32, count: usize, width: usize) -> Outcome<Vec<f64>> {
        let Some(view) = place.buffer_view else {
            return if count <= MOST_ZEROS / width {
                self.spend(count * width).map(|()| vec![0.0; count * width])
            } else {
                Err(format!("its count of {count} has no data behind it"))
            };
        };
        let (size, number): (usize, fn(&[u8]) -> f64) = match kind {
            BYTE => (1, |bytes| bytes[0].cast_signed().into()),
            UNSIGNED_BYTE => (1, |bytes| bytes[0].into()),
            SHORT => (2, |bytes| i16::from_le_bytes([bytes[0], bytes[1]]).into()),
            UNSIGNED_SHORT => (2, |bytes| u16::from_le_bytes([bytes[0], bytes[1]]).into()),
            UNSIGNED_INT => (4, |bytes| u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into()),
            FLOAT => (4, |bytes| f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into()),
            _ => return Err(format!("{kind} is not a component type")),
        };
        let bytes = self.view(view)?.get(place.byte_offset..).unwrap_or_default();
        let stride = self.root.buffer_views[view].byte_stride.unwrap_or(0).max(size * width);
        let room = bytes.len().checked_sub(size * width).map_or(0, |rest| rest / stride + 1);
        if count > room {
            return Err(format!("its count of {count} is more than its buffer view holds, which is {room}"));
        }
        let mut numbers = Vec::with_capacity(count * width);
        bytes
            .chunks(stride)
            .take(count)
            .for_each(|element| numbers.extend(element.chunks(size).take(width).map(number)));
        Ok(numbers)
    }
}
