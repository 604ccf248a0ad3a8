//! The arrays that a capture fills.

use numpy::PyReadwriteArrayDyn;
use pyo3::prelude::*;
use rushlight::Picture;

/// One pass, for every camera.
#[derive(FromPyObject)]
pub enum Output<'py> {
    Bytes(PyReadwriteArrayDyn<'py, u8>),
    Floats(PyReadwriteArrayDyn<'py, f32>),
    Ids(PyReadwriteArrayDyn<'py, u32>),
    Mask(PyReadwriteArrayDyn<'py, bool>),
}

/// One camera's part of that.
pub enum Slot<'a> {
    Bytes(&'a mut [u8]),
    Floats(&'a mut [f32]),
    Ids(&'a mut [u32]),
    Mask(&'a mut [bool]),
}

impl Output<'_> {
    pub fn slots(&mut self, cameras: usize) -> PyResult<Vec<Slot<'_>>> {
        fn split<'a, T>(
            all: &'a mut [T],
            cameras: usize,
            slot: fn(&'a mut [T]) -> Slot<'a>,
        ) -> Vec<Slot<'a>> {
            let length = all.len() / cameras;
            all.chunks_mut(length).map(slot).collect()
        }
        Ok(match self {
            Self::Bytes(array) => split(array.as_slice_mut()?, cameras, Slot::Bytes),
            Self::Floats(array) => split(array.as_slice_mut()?, cameras, Slot::Floats),
            Self::Ids(array) => split(array.as_slice_mut()?, cameras, Slot::Ids),
            Self::Mask(array) => split(array.as_slice_mut()?, cameras, Slot::Mask),
        })
    }
}

impl Slot<'_> {
    /// Floats leave out an alpha channel.
    pub fn fill(&mut self, picture: &Picture) {
        match self {
            Self::Bytes(slot) => slot.copy_from_slice(&picture.to_bytes()),
            Self::Floats(slot) if picture.channels() == 4 => {
                let (slot, rgba) = (slot.as_chunks_mut().0, picture.to_linear());
                slot.iter_mut().zip(rgba.as_chunks::<4>().0).for_each(|(rgb, &[own @ .., _])| *rgb = own);
            }
            Self::Floats(slot) => slot.copy_from_slice(&picture.to_linear()),
            Self::Ids(slot) => slot.copy_from_slice(picture.to_ids().unwrap_or_default()),
            Self::Mask(slot) => {
                slot.iter_mut().zip(picture.to_bytes()).for_each(|(is_hit, byte)| *is_hit = byte > 0)
            }
        }
    }
}
