//! The acceleration structures of a whole scene, and keeping them up to date.

use super::bvh::{Bvh, Item};
use super::light_buffers::LightBuffers;
use super::mesh::MeshBvh;
use super::padded_box::{PADDING, PaddedBox, padded_bounds};
use super::per_mesh::PerMesh;
use super::query::DeltaLight;
use super::table::{Instance, InstanceTable, PlacedGeometry};
use crate::error::Result;
use crate::job::{Job, Workers};
use crate::math::{Bounds, Vec3};

/// Up to this many instances are quicker to test one after another than through a BVH.
const FEW_INSTANCES: usize = 24;
/// An instance whose box has this fraction of the area of the scene's is met by so many rays that a BVH cannot help.
const LARGE: f64 = 0.1;

#[derive(Default, Clone)]
pub struct SceneBvh {
    pub table: InstanceTable,
    pub bottom_levels: PerMesh<MeshBvh>,
    /// The instances that every ray is tested against: the endless and the large ones, or all if they are few.
    pub listed: Vec<usize>,
    /// The other instances, in the order of the top level's leaves.
    pub sorted: Vec<Item>,
    /// It is built around the table's anchor.
    pub top_level: Bvh,
    /// What takes a point of render space there, and how far the top level's boxes must be padded for that.
    pub to_anchor: Vec3,
    pub top_level_padding: f32,
    /// For each instance, unless it is endless or quicker to test than its box.
    pub(super) padded_boxes: Vec<Option<PaddedBox>>,
    /// For each of the listed ones, unless it is endless. Cones have no other test, so even a sphere has one here.
    pub(super) listed_boxes: Vec<Option<PaddedBox>>,
    pub(super) has_padded_boxes: bool,
    /// Whether any instance lets light through.
    pub(super) has_glass: bool,
    pub(super) light_buffers: LightBuffers,
    /// The table's versions that the top level and the padded boxes are for.
    table_version: u64,
    placement_version: u64,
}

impl SceneBvh {
    /// Brings the BVHs up to date with the table. It may move the table's origin.
    pub fn build(&mut self, job: Job<'_>) -> Result<()> {
        self.bottom_levels.update(&self.table, job, |mesh, before| {
            let refitted = before.and_then(|before| before.refitted(mesh, job.workers));
            refitted.map_or_else(|| MeshBvh::build(mesh, job), Ok)
        })?;
        if std::mem::replace(&mut self.table_version, self.table.version) != self.table.version {
            self.table.rebase_to_anchor();
            self.has_glass =
                self.table.instances.iter().any(|instance| instance.properties.transmittance != Vec3::ZERO);
            if !self.refit_top_level() {
                self.build_top_level(job)?;
            }
        }
        Ok(())
    }

    /// After [`build`](Self::build): chooses and fills the light buffers that speed up rays to these lights, in a picture of
    /// so many samples. `share` gives the fraction of the picture that a box covers. It may move the table's origin.
    pub fn build_light_buffers(
        &mut self,
        lights: impl Iterator<Item = DeltaLight>,
        samples: u64,
        share: &dyn Fn(Bounds) -> f64,
        workers: &Workers,
    ) {
        self.light_buffers.choose(&self.table, &self.listed, lights, samples, share);
        self.light_buffers.fill(&mut self.table, &self.bottom_levels, workers);
    }

    /// Shifts all that was built to the table's origin. It must be called after the last move of that, before rays are traced.
    pub fn follow_table(&mut self) {
        self.light_buffers.rebase(&self.table, &self.bottom_levels);
        if std::mem::replace(&mut self.placement_version, self.table.placement_version)
            == self.table.placement_version
        {
            return;
        }
        self.to_anchor = (self.table.origin - self.table.anchor).as_vec3();
        // An instance's bounds and its magnitude each grow by up to the shift, and so do the origins of rays.
        self.top_level_padding =
            self.to_anchor.abs().max_element() * 3.0 * PADDING as f32 + self.table.billboard_reach;
        let padded_box = |instance: &Instance| match &instance.geometry {
            PlacedGeometry::Primitive(placed) if !placed.is_costly() => None,
            _ => padded_bounds(instance).map(PaddedBox::around),
        };
        self.padded_boxes.clear();
        self.padded_boxes.extend(self.table.instances.iter().map(padded_box));
        self.listed_boxes.clear();
        self.listed_boxes.extend(
            self.listed
                .iter()
                .map(|&index| padded_bounds(&self.table.instances[index]).map(PaddedBox::around)),
        );
        self.has_padded_boxes = self.padded_boxes.iter().any(Option::is_some);
    }

    fn build_top_level(&mut self, job: Job<'_>) -> Result<()> {
        let instances = &self.table.instances;
        let whole =
            instances.iter().filter_map(|instance| instance.bounds).fold(Bounds::EMPTY, Bounds::union);
        let is_large = |instance: &Instance| {
            instance.bounds.is_some_and(|bounds| bounds.half_area() >= LARGE * whole.half_area())
        };
        let are_large_few =
            instances.iter().filter(|instance| is_large(instance)).count() <= FEW_INSTANCES / 2;
        self.listed.clear();
        self.sorted.clear();
        for (index, instance) in instances.iter().enumerate() {
            let is_listed = instances.len() <= FEW_INSTANCES || (are_large_few && is_large(instance));
            match padded_bounds(instance).filter(|_| !is_listed) {
                Some(bounds) => {
                    self.sorted.push(Item::new(index, bounds.min.as_vec3(), bounds.max.as_vec3()))
                }
                None => self.listed.push(index),
            }
        }
        if !self.sorted.is_empty() {
            self.top_level.build(&mut self.sorted, 1, job)?;
        }
        Ok(())
    }

    /// Fits the top level's boxes to instances that have moved, and says whether it is good enough to keep.
    fn refit_top_level(&mut self) -> bool {
        let instances = &self.table.instances;
        // Transmittances are multiplied in the order of the leaves, so with glass that order must not depend on history.
        if self.sorted.is_empty()
            || instances.len() != self.sorted.len() + self.listed.len()
            || self.has_glass
            || self.sorted.iter().any(|item| instances[item.index()].bounds.is_none())
        {
            return false;
        }
        self.top_level.refit(|leaf| {
            let bounds = padded_bounds(&instances[self.sorted[leaf.first].index()]).unwrap_or(Bounds::EMPTY);
            (bounds.min.as_vec3(), bounds.max.as_vec3())
        })
    }

    /// The memory of all BVHs, with their copies of the triangles.
    pub fn bytes(&self) -> usize {
        self.top_level.bytes() + self.bottom_levels.all().map(MeshBvh::bytes).sum::<usize>()
    }
}
