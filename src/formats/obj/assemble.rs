//! Turning OBJ's separately numbered positions, normals and texture coordinates into meshes.

use std::collections::HashMap;
use std::sync::Arc;

use crate::math::{Bounds, DVec3};
use crate::scene::{Mesh, Vertex};

const ABSENT: u32 = u32::MAX;

/// A face's corner, as checked indices into the attributes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Corner {
    position: u32,
    uv: u32,
    normal: u32,
}

impl Corner {
    pub fn new(position: u32, uv: Option<u32>, normal: Option<u32>) -> Self {
        Self { position, uv: uv.unwrap_or(ABSENT), normal: normal.unwrap_or(ABSENT) }
    }
}

#[derive(Default)]
pub struct Attributes {
    pub positions: Vec<DVec3>,
    pub uvs: Vec<[f32; 2]>,
    pub normals: Vec<[f32; 3]>,
}

impl Attributes {
    pub fn position(&self, corner: &Corner) -> DVec3 {
        self.positions[corner.position as usize]
    }

    /// A mesh for each group of triangles, with one vertex for each distinct corner.
    pub fn assemble<'a>(&self, groups: impl Iterator<Item = &'a [[Corner; 3]]> + Clone) -> Vec<Arc<Mesh>> {
        let used = groups.clone().flatten().flatten().map(|corner| self.position(corner));
        let origin = Mesh::origin_for(Bounds::of(used));
        // Most positions have one corner. The table finds it quickly, and the map holds the others.
        let mut first_use = vec![ABSENT; self.positions.len()];
        let mesh = |group: &[[Corner; 3]]| {
            let mut corners: Vec<Corner> = Vec::new();
            let mut other_uses: HashMap<Corner, u32> = HashMap::new();
            let mut number = |corner: Corner| {
                let (first, next) = (&mut first_use[corner.position as usize], corners.len() as u32);
                let number = match corners.get(*first as usize) {
                    Some(known) if *known == corner => *first,
                    Some(known) if known.position == corner.position => {
                        *other_uses.entry(corner).or_insert(next)
                    }
                    _ => {
                        *first = next;
                        next
                    }
                };
                if number == next {
                    corners.push(corner);
                }
                number
            };
            let triangles = group.iter().map(|triangle| triangle.map(&mut number)).collect();
            let vertices = corners.iter().map(|corner| self.vertex(corner, origin)).collect();
            Arc::new(Mesh::new(origin, vertices, triangles))
        };
        groups.map(mesh).collect()
    }

    fn vertex(&self, corner: &Corner, origin: DVec3) -> Vertex {
        Vertex {
            position: (self.position(corner) - origin).as_vec3().into(),
            normal: self.normals.get(corner.normal as usize).copied().unwrap_or_default(),
            uv: self.uvs.get(corner.uv as usize).copied().unwrap_or_default(),
        }
    }
}
