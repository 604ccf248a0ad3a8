//! Which meshes get a light buffer in a frame, and for which lights.

use super::mesh::{LightBuffer, MeshBvh};
use super::{DeltaLight, InstanceTable, PerMesh, PlacedGeometry};
use crate::job::Workers;

/// Filling a cell costs about as much as the shadows of one sample, so a frame gets no more than a cell for every two.
const SAMPLES_PER_CELL: u64 = 2;
/// These are filled in a few milliseconds, which a viewer can spare for each slice of a frame.
const MOST_CELLS: u64 = 1 << 17;
const CELLS_PER_TRIANGLE: usize = 4;
const LEAST_SIDE: usize = 32;

#[derive(Default)]
pub struct LightBuffers {
    /// In the order of the lights, and then of the instances. Those past `count` are kept for their memory.
    entries: Vec<Entry>,
    count: usize,
}

#[derive(Default)]
struct Entry {
    light: DeltaLight,
    instance: usize,
    side: usize,
    buffer: LightBuffer,
    is_filled: bool,
}

impl LightBuffers {
    pub fn clear(&mut self) {
        self.count = 0;
    }

    /// Shares out the cells that a picture of so many samples can afford among these instances and lights.
    pub fn choose(
        &mut self,
        table: &InstanceTable,
        instances: &[usize],
        lights: impl Iterator<Item = DeltaLight>,
        samples: u64,
    ) {
        let mut cells = (samples / SAMPLES_PER_CELL).min(MOST_CELLS) as usize;
        for light in lights {
            for &instance in instances {
                let PlacedGeometry::Mesh(placed) = &table.instances[instance].geometry else { continue };
                let triangles = placed.mesh.triangles.len();
                let side = (triangles * CELLS_PER_TRIANGLE).isqrt().max(LEAST_SIDE);
                if triangles > LightBuffer::MOST_TRIANGLES || side * side > cells {
                    continue;
                }
                cells -= side * side;
                self.entries.resize_with(self.entries.len().max(self.count + 1), Entry::default);
                let entry = &mut self.entries[self.count];
                (entry.light, entry.instance, entry.side) = (light, instance, side);
                self.count += 1;
            }
        }
    }

    pub fn fill(&mut self, table: &InstanceTable, bottom_levels: &PerMesh<MeshBvh>, workers: &Workers) {
        workers.each_run(&mut self.entries[..self.count], 1, |_, run| {
            let Entry { light, instance, side, buffer, is_filled } = &mut run[0];
            *is_filled = bottom_levels
                .of(*instance)
                .is_some_and(|mesh_bvh| buffer.fill(*light, &table.instances[*instance], mesh_bvh, *side));
        });
    }

    #[inline(always)]
    pub fn of(&self, light: DeltaLight, instance: usize) -> Option<&LightBuffer> {
        let entries = &self.entries[..self.count];
        let found = entries
            .binary_search_by_key(&(light.index, instance), |entry| (entry.light.index, entry.instance));
        let entry = &entries[found.ok()?];
        entry.is_filled.then_some(&entry.buffer)
    }
}
