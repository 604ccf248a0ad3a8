//! Keeping what was built for each mesh, for as long as the mesh stays in render space.

use std::collections::HashMap;
use std::sync::Arc;

use super::{InstanceTable, PlacedGeometry};
use crate::job::Workers;
use crate::scene::{Mesh, address};

pub struct PerMesh<T> {
    /// By the mesh's address, which stays its own because it is held here.
    built: HashMap<usize, (Arc<Mesh>, Arc<T>)>,
    of_instance: Vec<Option<Arc<T>>>,
}

impl<T> Default for PerMesh<T> {
    fn default() -> Self {
        Self { built: HashMap::new(), of_instance: Vec::new() }
    }
}

impl<T: Send> PerMesh<T> {
    /// Builds for the meshes that are new, and forgets those that are gone.
    pub fn update(
        &mut self,
        table: &InstanceTable,
        workers: &Workers,
        build: impl Fn(&Mesh) -> T + Send + Sync,
    ) {
        let meshes = table.instances.iter().map(|instance| match &instance.geometry {
            PlacedGeometry::Mesh(placed) => Some(&placed.mesh),
            PlacedGeometry::Primitive(_) => None,
        });
        let is_new = |mesh: &&Arc<Mesh>| !self.built.contains_key(&address(mesh));
        let mut new: Vec<_> = meshes.clone().flatten().filter(is_new).map(|mesh| (mesh, None)).collect();
        new.sort_unstable_by_key(|(mesh, _)| address(mesh));
        new.dedup_by_key(|(mesh, _)| address(mesh));
        workers.each_run(&mut new, 1, |_, run| run[0].1 = Some(build(run[0].0)));
        let entries = new
            .into_iter()
            .filter_map(|(mesh, built)| Some((address(mesh), (mesh.clone(), Arc::new(built?)))));
        self.built.extend(entries);

        self.of_instance.clear();
        self.of_instance.extend(meshes.map(|mesh| Some(self.built[&address(mesh?)].1.clone())));
        self.built.retain(|_, (_, built)| Arc::strong_count(built) > 1);
    }

    /// `None` if the instance is not a mesh.
    #[inline(always)]
    pub fn of(&self, instance: usize) -> Option<&T> {
        self.of_instance[instance].as_deref()
    }

    /// Once for each mesh, however many instances use it.
    pub fn all(&self) -> impl Iterator<Item = &T> {
        self.built.values().map(|(_, built)| &**built)
    }
}
