//! Keeping a scene's meshes and trees on the device.

use std::collections::HashMap;
use std::sync::Arc;

use super::device::{Gpu, Store};
use super::record::{NONE, records};
use crate::error::Result;
use crate::math::Vec3;
use crate::scene::{Mesh, address};
use crate::visibility::{PlacedGeometry, SceneBvh};

records! {
    struct Node { planes: [[f32; 8]; 6], children: [u32; 8] }
    struct Corner { position: Vec3, vertex: u32 }
    struct Vertex { normal: Vec3, u: f32, colour: Vec3, v: f32 }
}

#[derive(Default)]
pub struct Meshes {
    /// Each one's root by its address, which stays its own because it is held here.
    held: HashMap<usize, (Arc<Mesh>, u32)>,
    /// The first nodes are kept for the tree over the bodies, which changes with the eye.
    room: usize,
    pub nodes: Store,
    pub triangles: Store,
    pub vertices: Store,
}

impl Meshes {
    /// Returns the root of the tree over the bodies, if there is one.
    pub fn hold(&mut self, gpu: &Gpu, scene_bvh: &SceneBvh) -> Result<u32> {
        let top = scene_bvh.top_level.export(0, |leaf| leaf.first).filter(|_| !scene_bvh.sorted.is_empty());
        let top: Vec<Node> = top.map(|(planes, children)| Node { planes, children }).collect();
        if top.len() >= self.room
            || !meshes_of(scene_bvh).all(|(_, mesh)| self.held.contains_key(&address(mesh)))
        {
            *self = Self::sent(gpu, scene_bvh, 2 * top.len() + 1)?;
        }
        gpu.write(&mut self.nodes, &top, "trees")?;
        Ok(if top.is_empty() { NONE } else { 0 })
    }

    pub fn root(&self, mesh: &Arc<Mesh>) -> u32 {
        self.held[&address(mesh)].1
    }

    fn sent(gpu: &Gpu, scene_bvh: &SceneBvh, room: usize) -> Result<Self> {
        let mut meshes = Self { room, ..Self::default() };
        let (mut nodes, mut triangles, mut vertices) = (vec![Node::default(); room], Vec::new(), Vec::new());
        for (body, mesh) in meshes_of(scene_bvh) {
            let Some(tree) =
                scene_bvh.bottom_levels.of(body).filter(|_| !meshes.held.contains_key(&address(mesh)))
            else {
                continue;
            };
            gpu.check_room::<[Corner; 3]>(triangles.len() + mesh.triangles.len(), "triangles")?;
            meshes.held.insert(address(mesh), (mesh.clone(), nodes.len() as u32));
            let corner = |vertex: u32| Corner {
                position: mesh.vertices[vertex as usize].position.into(),
                vertex: vertices.len() as u32 + vertex,
            };
            let exported = tree.bvh.export(nodes.len(), |leaf| {
                triangles
                    .extend(tree.triangles_of(leaf).map(|triangle| mesh.triangles[triangle].map(corner)));
                triangles.len() - leaf.count
            });
            nodes.extend(exported.map(|(planes, children)| Node { planes, children }));
            vertices.extend(mesh.vertices.iter().enumerate().map(|(number, vertex)| Vertex {
                normal: vertex.normal.into(),
                u: vertex.uv[0],
                colour: mesh.colours.get(number).map_or(Vec3::ONE, |colour| Vec3::from_slice(colour)),
                v: vertex.uv[1],
            }));
        }
        gpu.write(&mut meshes.nodes, &nodes, "trees")?;
        gpu.write(&mut meshes.triangles, &triangles, "triangles")?;
        gpu.write(&mut meshes.vertices, &vertices, "vertices")?;
        Ok(meshes)
    }
}

fn meshes_of(scene_bvh: &SceneBvh) -> impl Iterator<Item = (usize, &Arc<Mesh>)> {
    scene_bvh.table.instances.iter().enumerate().filter_map(|(number, body)| match &body.geometry {
        PlacedGeometry::Mesh(placed) => Some((number, &placed.mesh)),
        PlacedGeometry::Primitive(_) => None,
    })
}
