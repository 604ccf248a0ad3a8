//! Which meshes get a light buffer in a frame, and for which lamps.

use super::mesh::{LightBuffer, MeshTree};
use super::{Beacon, Form, Layout, PerMesh};
use crate::job::Workers;

/// Filling a cell costs about as much as the shadows of one sample, so a frame gets no more than a cell for every two.
const SAMPLES_PER_CELL: u64 = 2;
/// These are filled in a few milliseconds, which a viewer can spare for each slice of a frame.
const MOST_CELLS: u64 = 1 << 17;
const CELLS_PER_TRIANGLE: usize = 4;
const LEAST_SIDE: usize = 32;

#[derive(Default)]
pub struct LightBuffers {
    /// In the order of the lamps, and then of the bodies. Those past `count` are kept for their memory.
    entries: Vec<Entry>,
    count: usize,
}

#[derive(Default)]
struct Entry {
    beacon: Beacon,
    body: usize,
    side: usize,
    buffer: LightBuffer,
    is_filled: bool,
}

impl LightBuffers {
    pub fn clear(&mut self) {
        self.count = 0;
    }

    /// Shares out the cells that a picture of so many samples can afford among these bodies and lamps.
    pub fn choose(
        &mut self,
        layout: &Layout,
        bodies: &[usize],
        beacons: impl Iterator<Item = Beacon>,
        samples: u64,
    ) {
        let mut cells = (samples / SAMPLES_PER_CELL).min(MOST_CELLS) as usize;
        for beacon in beacons {
            for &body in bodies {
                let Form::Mesh(instance) = &layout.bodies[body].form else { continue };
                let triangles = instance.mesh.triangles.len();
                let side = (triangles * CELLS_PER_TRIANGLE).isqrt().max(LEAST_SIDE);
                if triangles > LightBuffer::MOST_TRIANGLES || side * side > cells {
                    continue;
                }
                cells -= side * side;
                self.entries.resize_with(self.entries.len().max(self.count + 1), Entry::default);
                let entry = &mut self.entries[self.count];
                (entry.beacon, entry.body, entry.side) = (beacon, body, side);
                self.count += 1;
            }
        }
    }

    pub fn fill(&mut self, layout: &Layout, trees: &PerMesh<MeshTree>, workers: &Workers) {
        workers.each_run(&mut self.entries[..self.count], 1, |_, run| {
            let Entry { beacon, body, side, buffer, is_filled } = &mut run[0];
            *is_filled =
                trees.of(*body).is_some_and(|tree| buffer.fill(*beacon, &layout.bodies[*body], tree, *side));
        });
    }

    #[inline(always)]
    pub fn of(&self, beacon: Beacon, body: usize) -> Option<&LightBuffer> {
        let entries = &self.entries[..self.count];
        let found =
            entries.binary_search_by_key(&(beacon.number, body), |entry| (entry.beacon.number, entry.body));
        let entry = &entries[found.ok()?];
        entry.is_filled.then_some(&entry.buffer)
    }
}
