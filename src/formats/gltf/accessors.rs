//! Accessors: lists of numbers of any type, packed or interleaved, dense or sparse.

use std::rc::Rc;

use super::buffers::Buffers;
use super::elements::Elements;
use super::outcome::{Outcome, item};
use super::schema::Accessor;

const UNSIGNED_BYTE: u32 = 5121;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const BYTE: u32 = 5120;
const SHORT: u32 = 5122;
const FLOAT: u32 = 5126;
/// The most components in an accessor without a buffer view, whose count cannot be checked against any data.
const MAX_ZEROS: usize = 1 << 24;
/// How many decoded accessors are cached: more than one primitive has attributes.
const CACHE_SIZE: usize = 16;

impl Accessor {
    pub fn width(&self) -> Outcome<usize> {
        let widths = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        widths
            .into_iter()
            .find_map(|(name, width)| (self.kind == name).then_some(width))
            .ok_or_else(|| format!("its type {:?} has no use here", self.kind))
    }

    /// Makes elements of raw components, and scales normalized integers to 0–1 or ±1.
    pub fn elements(&self, mut numbers: Vec<f64>) -> Outcome<Elements> {
        let integer_ranges =
            [(BYTE, 127.0), (UNSIGNED_BYTE, 255.0), (SHORT, 32_767.0), (UNSIGNED_SHORT, 65_535.0)];
        if let Some((_, max)) =
            integer_ranges.into_iter().find(|&(kind, _)| self.normalized && kind == self.component_type)
        {
            numbers.iter_mut().for_each(|number| *number = (*number / max).max(-1.0));
        }
        Ok(Elements { numbers, width: self.width()? })
    }
}

impl Buffers<'_> {
    /// As [`accessor`](Self::accessor), through an LRU cache: many primitives may each use a few vertices of one
    /// accessor.
    pub fn vertex_accessor(&self, index: usize, is_strict: bool) -> Outcome<Rc<Elements>> {
        let (key, mut cache) = ((index, is_strict), self.accessor_cache.borrow_mut());
        let elements = match cache.iter().position(|entry| entry.0 == key).and_then(|at| cache.remove(at)) {
            Some((_, elements)) => elements,
            None => Rc::new(self.accessor(index, is_strict)?),
        };
        cache.truncate(CACHE_SIZE - 1);
        cache.push_front((key, elements.clone()));
        Ok(elements)
    }

    /// Decodes an accessor. Unless `is_strict`, values that are not finite become 0, because exporters write NaN for
    /// the normals of degenerate faces.
    pub fn accessor(&self, index: usize, is_strict: bool) -> Outcome<Elements> {
        let mut elements = self.raw_accessor(index)?;
        for number in elements.numbers.iter_mut().filter(|number| !number.is_finite()) {
            *number = if is_strict {
                return Err(format!("accessor {index}: it holds numbers that are not finite"));
            } else {
                0.0
            };
        }
        Ok(elements)
    }

    /// The same with its values as they are, finite or not.
    pub fn raw_accessor(&self, index: usize) -> Outcome<Elements> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let read = || {
            let (width, count) = (accessor.width()?, accessor.count);
            let mut numbers = self.read_components(accessor, accessor.component_type, count, width)?;
            if let Some(sparse) = &accessor.sparse {
                let targets =
                    self.read_components(&sparse.indices, sparse.indices.component_type, sparse.count, 1)?;
                let values =
                    self.read_components(&sparse.values, accessor.component_type, sparse.count, width)?;
                for (target, value) in targets.into_iter().zip(values.chunks(width)) {
                    let element = numbers.chunks_mut(width).nth(target as usize);
                    element
                        .ok_or_else(|| {
                            format!("its sparse index {target} is out of range: it has {count} elements")
                        })?
                        .copy_from_slice(value);
                }
            }
            accessor.elements(numbers)
        };
        read().map_err(|cause| format!("accessor {index}: {cause}"))
    }

    fn read_components(&self, source: &Accessor, kind: u32, count: usize, width: usize) -> Outcome<Vec<f64>> {
        let Some(view) = source.buffer_view else {
            return if count <= MAX_ZEROS / width {
                self.spend(count * width)?;
                drop(self.budget.claim(count, width * size_of::<f64>(), "the meshes")?);
                Ok(vec![0.0; count * width])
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
        let whole = self.view(view)?;
        let bytes = whole.get(source.byte_offset..).unwrap_or_default();
        let stride = self.root.buffer_views[view].byte_stride.unwrap_or(0).max(size * width);
        let capacity = bytes.len().checked_sub(size * width).map_or(0, |rest| rest / stride + 1);
        if count > capacity {
            return Err(format!(
                "its count of {count} is more than its buffer view holds, which is {capacity}"
            ));
        }
        let _claim = self.budget.claim(count, width * size_of::<f64>(), "the meshes")?;
        let mut numbers = Vec::with_capacity(count * width);
        bytes
            .chunks(stride)
            .take(count)
            .for_each(|element| numbers.extend(element.chunks(size).take(width).map(number)));
        Ok(numbers)
    }
}
