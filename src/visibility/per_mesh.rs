//! Keeping what was built for each mesh, for as long as some instance uses the mesh.

use std::sync::Arc;

use super::table::InstanceTable;
use crate::error::Result;
use crate::geometry::Mesh;
use crate::job::Job;
use crate::scene::address;

pub struct PerMesh<T> {
    /// By the mesh's address, which stays its own because it is held here.
    built: foldhash::HashMap<usize, (Arc<Mesh>, Arc<T>)>,
    /// For each instance that is a mesh, that address and what was built.
    of_instance: Vec<Option<(usize, Arc<T>)>>,
    table_version: u64,
}

impl<T> Default for PerMesh<T> {
    fn default() -> Self {
        Self { built: Default::default(), of_instance: Vec::new(), table_version: 0 }
    }
}

/// It shares what was built.
impl<T> Clone for PerMesh<T> {
    fn clone(&self) -> Self {
        Self { built: self.built.clone(), of_instance: self.of_instance.clone(), ..*self }
    }
}

impl<T: Send> PerMesh<T> {
    /// Builds for the meshes that are new, and forgets those that are gone.
    ///
    /// Where a new mesh has taken the place of one that is gone, as a skin's does in each frame, `build` is also given
    /// what was built for that one.
    pub fn update(
        &mut self,
        table: &InstanceTable,
        job: Job<'_>,
        build: impl Fn(&Mesh, Option<T>) -> Result<T> + Send + Sync,
    ) -> Result<()> {
        if std::mem::replace(&mut self.table_version, table.version) == table.version {
            return Ok(());
        }
        let meshes = || table.instances.iter().map(|instance| Some(&instance.mesh()?.mesh));
        self.of_instance.resize_with(table.instances.len(), || None);
        let mut new = Vec::new();
        for (mesh, slot) in meshes().zip(&mut self.of_instance) {
            let before = slot.as_ref().map(|(address, _)| *address);
            if before != mesh.map(address) {
                *slot =
                    mesh.and_then(|mesh| Some((address(mesh), self.built.get(&address(mesh))?.1.clone())));
                new.extend(mesh.filter(|_| slot.is_none()).map(|mesh| (mesh, before, None)));
            }
        }
        new.sort_by_key(|(mesh, ..)| address(mesh));
        new.dedup_by_key(|(mesh, ..)| address(mesh));
        for (_, before, built) in &mut new {
            let is_gone = |address: &usize| {
                self.built.get(address).is_some_and(|(_, built)| Arc::strong_count(built) == 1)
            };
            *built =
                before.filter(is_gone).and_then(|address| Arc::into_inner(self.built.remove(&address)?.1));
        }
        self.built.retain(|_, (_, built)| Arc::strong_count(built) > 1);

        job.workers.each_run(&mut new, 1, |_, run| {
            let (mesh, _, built) = &mut run[0];
            *built = job.check().and_then(|()| build(mesh, built.take())).ok();
        });
        // A build fails only because the job has ended.
        job.check().inspect_err(|_| *self = Self::default())?;
        for (mesh, _, built) in new {
            self.built.extend(built.map(|built| (address(mesh), (mesh.clone(), Arc::new(built)))));
        }
        for (mesh, slot) in meshes().zip(&mut self.of_instance).filter(|(_, slot)| slot.is_none()) {
            *slot = mesh.map(|mesh| (address(mesh), self.built[&address(mesh)].1.clone()));
        }
        Ok(())
    }

    /// `None` if the instance is not a mesh.
    #[inline(always)]
    pub fn of(&self, instance: usize) -> Option<&T> {
        self.of_instance[instance].as_ref().map(|(_, built)| &**built)
    }

    /// Once for each mesh, however many instances use it.
    pub fn all(&self) -> impl Iterator<Item = &T> {
        self.built.values().map(|(_, built)| &**built)
    }
}
