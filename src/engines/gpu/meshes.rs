//! Keeping a scene's meshes and BVHs on the device.

use std::collections::HashMap;
use std::sync::Arc;

use super::billboards;
use super::constants::NOTHING;
use super::device::{Gpu, Store};
use super::record::records;
use crate::error::Result;
use crate::geometry::Mesh;
use crate::job::Job;
use crate::math::{Vec3, dispatch};
use crate::scene::address;
use crate::visibility::{MeshBvh, PlacedMesh, SceneBvh};

records! {
    struct Node { planes: [[f32; 8]; 6], children: [u32; 8] }
    struct Corner { position: Vec3, vertex: u32 }
    struct Vertex { normal: Vec3, u: f32, colour: Vec3, v: f32 }
}

#[derive(Default)]
pub struct Meshes {
    /// Each one's root by its address, which stays its own because it is held here.
    held: HashMap<usize, (Arc<Mesh>, u32)>,
    /// The first nodes are kept for the top level, whose boxes shift with the eye.
    room: usize,
    /// The roots of points and lines, by their instance. Their quads face the camera, so they are sent in every frame.
    billboards: HashMap<usize, u32>,
    pub nodes: Store,
    pub triangles: Store,
    pub vertices: Store,
}

impl Meshes {
    /// Returns the root of the top level, if there is one.
    pub fn hold(&mut self, gpu: &Gpu, scene_bvh: &SceneBvh, job: Job<'_>) -> Result<u32> {
        let in_render_space = |(mut planes, children): ([[f32; 8]; 6], _)| {
            for (row, planes) in planes.iter_mut().enumerate() {
                let padding = scene_bvh.top_level_padding * if row % 2 == 0 { -1.0 } else { 1.0 };
                planes.iter_mut().for_each(|plane| *plane += padding - scene_bvh.to_anchor[row / 2]);
            }
            Node { planes, children }
        };
        let top = scene_bvh.top_level.export(0, |leaf| leaf.first).filter(|_| !scene_bvh.sorted.is_empty());
        let top: Vec<Node> = top.map(in_render_space).collect();
        if top.len() >= self.room
            || !meshes_of(scene_bvh).all(|(_, placed)| self.held.contains_key(&address(&placed.mesh)))
        {
            *self = Self::sent(gpu, scene_bvh, 2 * top.len() + 1, job)?;
        }
        gpu.write(&mut self.nodes, &top, "trees")?;
        Ok(if top.is_empty() { NOTHING } else { 0 })
    }

    pub fn root(&self, instance: usize, placed: &PlacedMesh) -> u32 {
        if placed.facing.is_some() { self.billboards[&instance] } else { self.held[&address(&placed.mesh)].1 }
    }

    fn sent(gpu: &Gpu, scene_bvh: &SceneBvh, room: usize, job: Job<'_>) -> Result<Self> {
        let mut meshes = Self { room, ..Self::default() };
        let (mut nodes, mut triangles, mut vertices) = (vec![Node::default(); room], Vec::new(), Vec::new());
        for (instance, placed) in meshes_of(scene_bvh) {
            if meshes.held.contains_key(&address(&placed.mesh)) {
                continue;
            }
            gpu.check_room::<[Corner; 3]>(triangles.len() + placed.triangle_count(), "triangles")?;
            let quads = placed.facing.as_ref().map(|facing| {
                let mesh = dispatch!(job.level, simd => billboards::tessellated(simd, &placed.mesh, facing));
                MeshBvh::build(&mesh, job).map(|tree| (tree, mesh))
            });
            let quads = quads.transpose()?;
            let (tree, mesh) = match (&quads, scene_bvh.bottom_levels.of(instance)) {
                (Some((tree, mesh)), _) => {
                    meshes.billboards.insert(instance, nodes.len() as u32);
                    (tree, mesh)
                }
                (None, Some(tree)) => {
                    meshes.held.insert(address(&placed.mesh), (placed.mesh.clone(), nodes.len() as u32));
                    (tree, &*placed.mesh)
                }
                (None, None) => continue,
            };
            let corner = |vertex: u32| Corner {
                position: mesh.vertices[vertex as usize].position.into(),
                vertex: vertices.len() as u32 + vertex,
            };
            // The pieces of a leaf share its triangles.
            let mut firsts = HashMap::new();
            let exported = tree.bvh.export(nodes.len(), |leaf| {
                *firsts.entry(leaf.first).or_insert_with(|| {
                    triangles
                        .extend(tree.triangles_of(leaf).map(|triangle| mesh.triangles[triangle].map(corner)));
                    triangles.len() - leaf.count
                })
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

fn meshes_of(scene_bvh: &SceneBvh) -> impl Iterator<Item = (usize, &PlacedMesh)> {
    scene_bvh
        .table
        .instances
        .iter()
        .enumerate()
        .filter_map(|(index, instance)| Some((index, instance.mesh()?)))
}
