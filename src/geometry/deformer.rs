//! Deforming a mesh by morph targets and linear blend skinning, as glTF defines them.

use std::sync::Arc;

use super::mesh::Mesh;
use super::vertex::Vertex;
use crate::math::{Bounds, DAffine3, DMat3, DVec3, Vec3};
use crate::memo::Memo;
use crate::packing;

/// Four joints and their weights, for every vertex.
pub type Influences = Vec<[(u32, f32); 4]>;

#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub struct Deformer {
    #[serde(with = "packing::shared")]
    pub base: Arc<Mesh>,
    pub targets: Vec<MorphTarget>,
    pub influences: Vec<Influences>,
    /// The last mesh that was made, so that its BVH is kept for as long as the pose stays.
    #[serde(skip)]
    pub latest: Memo<DeformerPose, Arc<Mesh>>,
}

/// What is added to each vertex at a weight of 1. A list may be empty.
#[derive(Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct MorphTarget {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub tangents: Vec<[f32; 3]>,
    pub uvs: Vec<[f32; 2]>,
    pub second_uvs: Vec<[f32; 2]>,
    pub colours: Vec<[f32; 3]>,
}

#[derive(Debug, PartialEq, Clone)]
pub struct DeformerPose {
    /// Of the targets.
    pub weights: Vec<f64>,
    /// From the bind pose to the model.
    pub joints: Vec<DAffine3>,
}

impl Deformer {
    pub fn deformed(&self, pose: DeformerPose) -> Arc<Mesh> {
        self.latest.get(pose.clone(), || {
            let mut mesh = Mesh::clone(&self.base);
            self.morph(&mut mesh, &pose.weights);
            self.skin(&mut mesh, &pose.joints);
            mesh.bounds = Bounds::of(mesh.positions());
            Arc::new(mesh)
        })
    }

    fn morph(&self, mesh: &mut Mesh, weights: &[f64]) {
        fn add<'a, const N: usize, const M: usize>(
            values: impl Iterator<Item = &'a mut [f32; N]>,
            shifts: &[[f32; M]],
            weight: f64,
        ) {
            for (value, shift) in values.zip(shifts) {
                value.iter_mut().zip(shift).for_each(|(value, shift)| *value += weight as f32 * shift);
            }
        }
        for (target, &weight) in self.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            add(mesh.vertices.iter_mut().map(|vertex| &mut vertex.position), &target.positions, weight);
            add(mesh.vertices.iter_mut().map(|vertex| &mut vertex.normal), &target.normals, weight);
            add(mesh.vertices.iter_mut().map(|vertex| &mut vertex.uv), &target.uvs, weight);
            add(mesh.tangents.iter_mut(), &target.tangents, weight);
            add(mesh.second_uvs.iter_mut(), &target.second_uvs, weight);
            add(mesh.colours.iter_mut(), &target.colours, weight);
        }
        mesh.colours.as_flattened_mut().iter_mut().for_each(|value| *value = value.clamp(0.0, 1.0));
    }

    /// It also gives normals their length back, and the mesh an origin near where it now is.
    fn skin(&self, mesh: &mut Mesh, joints: &[DAffine3]) {
        let mut points: Vec<DVec3> = mesh.positions().map(|position| position + mesh.origin).collect();
        let mut mirrored = 0;
        for (index, (point, vertex)) in points.iter_mut().zip(&mut mesh.vertices).enumerate() {
            let mut sum = if self.influences.is_empty() { DAffine3::IDENTITY } else { DAffine3::ZERO };
            for (joint, weight) in
                self.influences.iter().flat_map(|set| set[index]).filter(|&(_, weight)| weight != 0.0)
            {
                sum.matrix3 += joints[joint as usize].matrix3 * f64::from(weight);
                sum.translation += joints[joint as usize].translation * f64::from(weight);
            }
            *point = Some(sum.transform_point3(*point)).filter(|point| point.is_finite()).unwrap_or_default();
            mirrored += usize::from(sum.matrix3.determinant() < 0.0);
            vertex.normal = transformed_direction(cofactors(sum.matrix3), vertex.normal);
            if let Some([direction @ .., _]) = mesh.tangents.get_mut(index) {
                *direction = transformed_direction(sum.matrix3, *direction);
            }
        }
        if mirrored > points.len() / 2 {
            turn_inside_out(mesh);
        }
        mesh.origin = Mesh::origin_for(Bounds::of(points.iter().copied()));
        for (Vertex { position, .. }, point) in mesh.vertices.iter_mut().zip(points) {
            *position = (point - mesh.origin).as_vec3().into();
        }
    }
}

/// Joints that mirror a mesh reverse its winding, and the normals that follow from that.
fn turn_inside_out(mesh: &mut Mesh) {
    mesh.triangles.iter_mut().for_each(|corners| corners.swap(1, 2));
    mesh.vertices.iter_mut().for_each(|vertex| vertex.normal = vertex.normal.map(|value| -value));
    mesh.tangents.iter_mut().for_each(|tangent| tangent[3] = -tangent[3]);
}

fn transformed_direction(matrix: DMat3, direction: [f32; 3]) -> [f32; 3] {
    (matrix * Vec3::from(direction).as_dvec3()).normalize_or_zero().as_vec3().into()
}

/// Turns normals as the inverse transpose does, and exists for any matrix.
fn cofactors(DMat3 { x_axis: x, y_axis: y, z_axis: z }: DMat3) -> DMat3 {
    DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y))
}
