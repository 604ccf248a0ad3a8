//! Meshes that a program gives as arrays.

use super::corners::{ABSENT, Attributes, Corner, Shapes};
use super::failure::no_such_vertex;
use super::model;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::geometry::{self, Cloud};
use crate::limits;
use crate::math::{DVec3, digest};
use crate::picture::colour;
use crate::scene::{Model, Scene};

/// Triangles, lines or points, for [`Scene::from_meshes`] and [`Scene::add`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// Of each vertex.
    pub positions: Vec<[f64; 3]>,
    /// Vertices, counted from 0. With neither these nor lines, the mesh is a point cloud.
    pub triangles: Vec<[u32; 3]>,
    /// The ends of lines, for a mesh without triangles.
    pub lines: Vec<[u32; 2]>,
    /// One for each vertex. With none, faces that meet at under 40° are smoothed.
    pub normals: Vec<[f64; 3]>,
    /// One for each vertex, in sRGB; or none.
    pub colours: Vec<[u8; 3]>,
    /// One for each vertex, from a texture's top left; or none.
    pub uvs: Vec<[f32; 2]>,
}

impl Mesh {
    /// Without normals or colours.
    pub fn new(positions: impl Into<Vec<[f64; 3]>>, triangles: impl Into<Vec<[u32; 3]>>) -> Self {
        Self {
            positions: positions.into(),
            triangles: triangles.into(),
            lines: Vec::new(),
            normals: Vec::new(),
            colours: Vec::new(),
            uvs: Vec::new(),
        }
    }

    fn check(&self) -> Result<(), String> {
        let count = self.positions.len();
        if count == 0 || count.max(self.triangles.len()) >= limits::MESH_TRIANGLES {
            return Err(format!(
                "it needs a vertex, and fewer than {} vertices and triangles",
                limits::MESH_TRIANGLES
            ));
        }
        if let Some(vertex) =
            self.positions.iter().position(|point| !point.iter().all(|at| at.abs() <= limits::MAGNITUDE))
        {
            return Err(format!("vertex {vertex} is not three numbers within ±{:e}", limits::MAGNITUDE));
        }
        if !self.triangles.is_empty() && !self.lines.is_empty() {
            return Err("it has both triangles and lines; make a mesh of each".into());
        } else if !self.uvs.as_flattened().iter().all(|at| at.is_finite()) {
            return Err("a texture coordinate is not a number".into());
        }
        if let Some(index) = self.indices().find(|&&index| index as usize >= count) {
            return Err(no_such_vertex(index, count));
        }
        let lists =
            [("normals", self.normals.len()), ("colours", self.colours.len()), ("uvs", self.uvs.len())];
        let odd = lists.into_iter().find(|&(_, length)| length != 0 && length != count);
        odd.map_or(Ok(()), |(name, length)| Err(format!("it has {length} {name} for {count} vertices")))
    }

    fn indices(&self) -> impl Iterator<Item = &u32> {
        self.triangles.as_flattened().iter().chain(self.lines.as_flattened())
    }

    fn add_to(&self, model: &mut Model, budget: &Budget) -> Result<()> {
        if self.indices().next().is_none() && self.uvs.is_empty() {
            let _claim = budget.claim(self.positions.len(), Cloud::POINT_BYTES, "the points")?;
            let [positions, normals] =
                [&self.positions, &self.normals].map(|list| list.iter().copied().map(DVec3::from));
            model.add_mesh(geometry::Mesh::of_points(positions, normals, self.colours.clone()), None);
            return Ok(());
        }
        // The attributes take about this much for each vertex.
        const VERTEX_BYTES: usize = 64;
        let bytes = self.positions.len() * VERTEX_BYTES + self.indices().count() * size_of::<Corner>();
        let claim = budget.claim(1, bytes, "a mesh")?;
        let attributes = Attributes {
            positions: self.positions.iter().copied().map(DVec3::from).collect(),
            normals: self
                .normals
                .iter()
                .map(|&normal| DVec3::from(normal).normalize_or_zero().as_vec3().into())
                .collect(),
            colours: self.colours.iter().map(|&rgb| colour::from_bytes(rgb).into()).collect(),
            uvs: self.uvs.clone(),
            fields: Vec::new(),
            keeps_sources: self.indices().next().is_some(),
        };
        let corner = |vertex| {
            let normal = if self.normals.is_empty() { ABSENT } else { vertex };
            Corner { normal, uv: vertex, ..Corner::at(vertex) }
        };
        let shapes = Shapes {
            triangles: self.triangles.iter().map(|triangle| triangle.map(corner)).collect(),
            points: (0..self.positions.len() as u32)
                .take_while(|_| !attributes.keeps_sources)
                .map(corner)
                .collect(),
            lines: self.lines.iter().map(|line| line.map(corner)).collect(),
        };
        let mut is_unused = vec![attributes.keeps_sources; self.positions.len()];
        self.indices().for_each(|&index| is_unused[index as usize] = false);
        drop(claim);
        for (_, mut mesh) in attributes.assemble([&shapes].into_iter(), budget)? {
            let all = (0..).zip(attributes.positions.iter().copied());
            mesh.given.unused = all.filter(|(index, _)| is_unused[*index as usize]).collect();
            model.add_mesh(mesh, None);
        }
        Ok(())
    }

    fn digests(&self) -> [u64; 6] {
        use bytemuck::cast_slice;
        [
            cast_slice(&self.positions),
            cast_slice(&self.triangles),
            cast_slice(&self.normals),
            cast_slice(&self.colours),
            cast_slice(&self.lines),
            cast_slice(&self.uvs),
        ]
        .map(digest)
    }
}

impl Scene {
    /// Meshes that are framed and lit as a model file is, with y up.
    ///
    /// ```
    /// use rushlight::{Mesh, Scene};
    ///
    /// let mut mesh = Mesh::new([[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 1.0, 0.0]], [[0, 1, 2]]);
    /// mesh.colours = vec![[255, 0, 0], [0, 255, 0], [0, 0, 255]];
    /// assert_eq!(Scene::from_meshes(&[mesh])?.info().area, 1.0);
    /// # Ok::<(), rushlight::Error>(())
    /// ```
    pub fn from_meshes(meshes: &[Mesh]) -> Result<Self> {
        if meshes.is_empty() {
            return Err(Error::settings("there is no mesh"));
        }
        for (number, mesh) in meshes.iter().enumerate() {
            mesh.check().map_err(|cause| Error::settings(format!("mesh {number}: {cause}")))?;
        }
        let mut model = Model::default();
        let budget = Budget::default();
        meshes.iter().try_for_each(|mesh| mesh.add_to(&mut model, &budget))?;
        let digests: Vec<_> = meshes.iter().map(Mesh::digests).collect();
        Ok(Self { digest: digest(bytemuck::cast_slice(&digests)), ..model::scene("meshes", model) })
    }
}
