//! Which meshes get a light buffer in a frame, and for which lights.

use super::mesh::{LightBuffer, MeshBvh};
use super::per_mesh::PerMesh;
use super::query::DeltaLight;
use super::table::{InstanceTable, Occlusion};
use crate::job::Workers;
use crate::math::{Bounds, DVec3};

/// Filling a cell costs about as much as the shadows of one sample, so a frame gets no more than a cell for every two.
const SAMPLES_PER_CELL: u64 = 2;
/// These are filled in a few milliseconds, which a scene that moves can spare in every frame.
const MOST_CELLS: u64 = 1 << 17;
const CELLS_PER_TRIANGLE: usize = 4;
const LEAST_SIDE: usize = 32;

#[derive(Default, Clone)]
pub struct LightBuffers {
    /// In the order of the lights, and then of the instances. Those past `count` are kept for later frames.
    entries: Vec<Entry>,
    count: usize,
}

#[derive(Default, Clone)]
struct Entry {
    wanted: Subject,
    /// What the buffer was last filled for, and whether that could be done.
    filled: (Subject, bool),
    buffer: LightBuffer,
}

/// All that a light buffer's cells depend on. The eye is no part of it.
#[derive(Clone, Copy, Default, PartialEq)]
struct Subject {
    light: DeltaLight,
    instance: usize,
    table_version: u64,
    side: usize,
}

impl LightBuffers {
    /// Shares out the cells that a picture of so many samples can afford among these instances and lights. A mesh that
    /// covers a small `share` of the picture meets too few rays to pay for a new buffer.
    pub fn choose(
        &mut self,
        table: &InstanceTable,
        instances: &[usize],
        lights: impl Iterator<Item = DeltaLight>,
        samples: u64,
        share: &dyn Fn(Bounds) -> f64,
    ) {
        let mut cells = (samples / SAMPLES_PER_CELL).min(MOST_CELLS) as usize;
        self.count = 0;
        for light in lights {
            for &index in instances {
                let instance = &table.instances[index];
                let triangles = instance.mesh().map_or(0, |placed| placed.mesh.triangles.len());
                let side = (triangles * CELLS_PER_TRIANGLE).isqrt().max(LEAST_SIDE);
                if !(1..=LightBuffer::MOST_TRIANGLES).contains(&triangles)
                    || instance.properties.occlusion != Occlusion::Solid
                    || side * side > cells
                {
                    continue;
                }
                let wanted = Subject { light, instance: index, table_version: table.version, side };
                let own_samples = samples as f64
                    * instance.bounds.map_or(0.0, |bounds| {
                        share(Bounds { min: bounds.min + table.origin, max: bounds.max + table.origin })
                    });
                match self.entries[self.count..].iter().position(|entry| entry.filled.0 == wanted) {
                    Some(later) => self.entries.swap(self.count, self.count + later),
                    None if (side * side) as u64 * SAMPLES_PER_CELL > own_samples as u64 => continue,
                    None => {}
                }
                cells -= side * side;
                self.entries.resize_with(self.entries.len().max(self.count + 1), Entry::default);
                self.entries[self.count].wanted = wanted;
                self.count += 1;
            }
        }
    }

    /// Fills those that are stale, around the table's anchor.
    pub fn fill(&mut self, table: &mut InstanceTable, bottom_levels: &PerMesh<MeshBvh>, workers: &Workers) {
        let (entries, is_stale) =
            (&mut self.entries[..self.count], |entry: &Entry| entry.wanted != entry.filled.0);
        if !entries.iter().any(is_stale) {
            return;
        }
        table.rebase_to_anchor();
        let table = &*table;
        workers.each_run(entries, 1, |_, run| {
            for Entry { wanted, filled, buffer } in run.iter_mut().filter(|entry| is_stale(entry)) {
                let (instance, mesh_bvh) =
                    (&table.instances[wanted.instance], bottom_levels.of(wanted.instance));
                let light = wanted.light.relative_to(table.anchor);
                *filled =
                    (*wanted, mesh_bvh.is_some_and(|bvh| buffer.fill(light, instance, bvh, wanted.side)));
            }
        });
    }

    /// Shifts them to the table's origin.
    pub fn rebase(&mut self, table: &InstanceTable, bottom_levels: &PerMesh<MeshBvh>) {
        let shift: DVec3 = table.anchor - table.origin;
        for Entry { wanted, buffer, .. } in
            self.entries[..self.count].iter_mut().filter(|entry| entry.filled.1)
        {
            if let Some(mesh_bvh) = bottom_levels.of(wanted.instance) {
                let light = wanted.light.relative_to(table.origin);
                buffer.rebase(shift, light, &table.instances[wanted.instance], mesh_bvh);
            }
        }
    }

    #[inline(always)]
    pub fn of(&self, light: usize, instance: usize) -> Option<&LightBuffer> {
        let entries = &self.entries[..self.count];
        let found = entries.binary_search_by_key(&(light, instance), |entry| {
            (entry.wanted.light.index, entry.wanted.instance)
        });
        let entry = &entries[found.ok()?];
        entry.filled.1.then_some(&entry.buffer)
    }
}
