//! The library's types as ours, and its limits and failures as our budget's.

use crate::budget::Budget;
use crate::limits;
use crate::math::{DAffine3, DVec3};

pub fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> DVec3 {
    DVec3::new(x, y, z)
}

pub fn affine(matrix: &ufbx::Matrix) -> DAffine3 {
    let ufbx::Matrix { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 } = *matrix;
    DAffine3::from_cols_array(&[m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23])
}

/// A node's place in the file's list.
pub fn number_of(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

/// What reading a file of some length may take.
pub struct Allowance {
    pub budget: Budget,
    stored: usize,
    left: std::cell::Cell<usize>,
}

impl Allowance {
    pub fn new(budget: Budget, stored: usize) -> Self {
        Self { budget, stored, left: limits::unpacked_bytes(stored).into() }
    }

    /// Call it before making so many bytes of geometry or keyframes.
    pub fn spend(&self, bytes: usize) -> Result<(), String> {
        self.left.set(self.left.get().checked_sub(bytes).ok_or_else(|| limits::past_unpacking(self.stored))?);
        Ok(self.budget.claim(bytes, 1, "the meshes and keyframes").map(drop)?)
    }

    /// The library has two allocators, and each gets half of the room.
    pub fn allocator(&self) -> ufbx::AllocatorOpts {
        let room = self.budget.room_within(2 * self.left.get() as u64) / 2;
        ufbx::AllocatorOpts { memory_limit: (room as usize).max(1), ..Default::default() }
    }

    pub fn explain(&self, error: &ufbx::Error) -> String {
        match error.type_ {
            // If the budget grants what the limit allows, then the limit is the cause.
            ufbx::ErrorType::MemoryLimit | ufbx::ErrorType::OutOfMemory => {
                let granted = self.budget.room_within(2 * self.left.get() as u64) as usize;
                let claim = self.budget.claim(2, self.left.get().min(granted), "reading the file");
                claim.map_or_else(String::from, |_| limits::past_unpacking(self.stored))
            }
            ufbx::ErrorType::EmptyFile | ufbx::ErrorType::UnrecognizedFileFormat => {
                "this is not an FBX file".into()
            }
            ufbx::ErrorType::TruncatedFile => "it is cut short".into(),
            ufbx::ErrorType::BadIndex => "an index is out of range".into(),
            _ => format!("it is cut short or damaged: {}", error.description.to_lowercase()),
        }
    }
}
