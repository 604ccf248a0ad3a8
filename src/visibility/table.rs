//! The instances of a scene, in f32 around one origin.

use std::sync::Arc;

use super::view::View;
use crate::geometry::{Facing, Geometry, Mesh, PlacedPrimitive, PointStyle, Primitive, RenderTransform};
use crate::math::{Bounds, DAffine3, DVec3, Mat3, Vec3};

/// The primitives come first, and then the meshes.
#[derive(Default, Clone)]
pub struct InstanceTable {
    pub instances: Vec<Instance>,
    /// The primitives as the scene describes them.
    pub primitives: Vec<Primitive>,
    /// Where the origin of render space is in the scene.
    pub origin: DVec3,
    /// A point amid the instances, which does not depend on the eye. What must outlive a move of the camera is built
    /// with the origin here, and is shifted when it is used.
    pub anchor: DVec3,
    /// It grows whenever the instances are replaced.
    pub version: u64,
    /// It also grows when they are placed around another origin, or turned to another camera.
    pub placement_version: u64,
    /// The farthest that any billboard reaches past the box of its points or lines.
    pub billboard_reach: f32,
    /// In all meshes, counting every instance.
    pub triangles: u64,
    in_scene: Vec<InScene>,
    billboards: Vec<usize>,
}

#[derive(Clone)]
pub struct Instance {
    pub geometry: PlacedGeometry,
    pub properties: InstanceProperties,
    /// The size of the numbers that describe it, which sets its rounding errors.
    pub magnitude: f32,
    /// `None` if it is endless.
    pub bounds: Option<Bounds>,
}

#[derive(Clone, Copy)]
pub struct InstanceProperties {
    pub material: usize,
    /// Its place among the scene graph's shapes.
    pub shape: u32,
    pub id: u32,
    /// Whether this sweep leaves it out.
    pub is_hidden: bool,
    pub occlusion: Occlusion,
    /// The fraction of a punctual light that passes it.
    pub transmittance: Vec3,
    /// Whether the camera looks through its back faces.
    pub is_culled: bool,
}

/// Which rays an instance stops.
#[derive(Clone, Copy, PartialEq)]
pub enum Occlusion {
    /// All, wherever they meet it.
    Solid,
    /// Its opacity varies, so shadow rays must look at each surface that they cross.
    AlphaTested,
    /// It is seen, and casts no shadow.
    NoShadow,
    /// The same for one that catches shadows, and can be looked for by itself.
    ShadowCatcher,
}

#[derive(Clone)]
pub enum PlacedGeometry {
    Primitive(PlacedPrimitive),
    Mesh(PlacedMesh),
}

#[derive(Clone)]
pub struct PlacedMesh {
    pub mesh: Arc<Mesh>,
    /// Of the stored vertices.
    pub transform: RenderTransform,
    /// If the mesh is points or lines.
    pub facing: Option<Box<Facing>>,
}

/// What placing an instance around any origin needs, in f64.
#[derive(Clone)]
struct InScene {
    position: DVec3,
    /// How far a mesh's vertices reach from there, along each axis.
    extent: DVec3,
    bounds: Option<Bounds>,
}

impl InstanceTable {
    /// Replaces the instances, and leaves them around the anchor. Transforms are from object space to the scene's.
    pub fn replace(&mut self, instances: impl Iterator<Item = (Geometry, DAffine3, InstanceProperties)>) {
        self.instances.clear();
        self.primitives.clear();
        self.in_scene.clear();
        self.billboards.clear();
        self.instances.reserve(instances.size_hint().0);
        self.in_scene.reserve(instances.size_hint().0);
        instances.for_each(|(geometry, transform, properties)| self.push(geometry, transform, properties));
        let bounds =
            self.in_scene.iter().filter_map(|instance| instance.bounds).fold(Bounds::EMPTY, Bounds::union);
        self.anchor = if bounds.is_empty() { DVec3::ZERO } else { Mesh::origin_for(bounds) };
        self.triangles = self
            .instances
            .iter()
            .filter_map(Instance::mesh)
            .map(|placed| placed.triangle_count() as u64)
            .sum();
        self.version += 1;
        self.place_around(self.anchor);
    }

    fn push(&mut self, geometry: Geometry, mut to_scene: DAffine3, properties: InstanceProperties) {
        let (bounds, transform) = (geometry.bounds(&to_scene), RenderTransform::new(&to_scene.matrix3));
        let (is_billboards, mut extent) = (matches!(geometry, Geometry::Billboards(_)), DVec3::ZERO);
        let geometry = match geometry {
            Geometry::Primitive(primitive) => {
                assert_eq!(self.primitives.len(), self.instances.len(), "primitives come before meshes");
                let (placed, _) = PlacedPrimitive::new(&primitive, transform, DVec3::ZERO);
                self.primitives.push(primitive);
                PlacedGeometry::Primitive(placed)
            }
            Geometry::Splats(_) => unreachable!("no ray meets splats, so they are listed apart"),
            Geometry::Triangles(mesh) | Geometry::Billboards(mesh) => {
                to_scene = mesh.vertex_transform(&to_scene);
                extent = to_scene.matrix3.abs() * mesh.bounds.min.abs().max(mesh.bounds.max.abs());
                PlacedGeometry::Mesh(PlacedMesh { mesh, transform, facing: is_billboards.then(Box::default) })
            }
        };
        self.billboards.extend(is_billboards.then_some(self.instances.len()));
        self.in_scene.push(InScene { position: to_scene.translation, extent, bounds });
        self.instances.push(Instance { geometry, properties, magnitude: 0.0, bounds });
    }

    /// Moves the origin of render space. Positions are subtracted in f64, so no bit depends on where it was before.
    pub fn rebase(&mut self, origin: DVec3) {
        if origin != self.origin {
            self.place_around(origin);
        }
    }

    /// Goes back to the anchor, and to bounds that no camera has had a part in.
    pub fn rebase_to_anchor(&mut self) {
        if self.anchor != self.origin || self.billboard_reach != 0.0 {
            self.place_around(self.anchor);
        }
    }

    fn place_around(&mut self, origin: DVec3) {
        (self.origin, self.billboard_reach) = (origin, 0.0);
        self.placement_version += 1;
        for (index, (instance, in_scene)) in self.instances.iter_mut().zip(&self.in_scene).enumerate() {
            let position = in_scene.position - origin;
            instance.bounds = in_scene.bounds_from(origin, 0.0);
            instance.magnitude = match &mut instance.geometry {
                PlacedGeometry::Primitive(placed) => {
                    let magnitude;
                    (*placed, magnitude) =
                        PlacedPrimitive::new(&self.primitives[index], placed.transform, position);
                    magnitude
                }
                PlacedGeometry::Mesh(placed) => {
                    placed.transform.position = position.as_vec3();
                    (position.abs() + in_scene.extent).max_element()
                }
            } as f32;
        }
    }

    /// Turns points and lines toward a camera at the origin.
    pub fn face(&mut self, view: &View, style: PointStyle) {
        let axes = Mat3::from_cols(view.right, view.up, view.forward);
        self.billboard_reach = 0.0;
        for &index in &self.billboards {
            let Instance { geometry, bounds, .. } = &mut self.instances[index];
            if let PlacedGeometry::Mesh(PlacedMesh { mesh, transform, facing: Some(facing) }) = geometry {
                **facing =
                    Facing::new((mesh, style), transform, axes, (view.pixel[1], view.size[1]), view.is_ortho);
                let reach = facing.reach();
                *bounds = self.in_scene[index].bounds_from(self.origin, reach.into());
                self.billboard_reach = self.billboard_reach.max(reach);
                self.placement_version += 1;
            }
        }
    }
}

impl InScene {
    fn bounds_from(&self, origin: DVec3, padding: f64) -> Option<Bounds> {
        self.bounds
            .map(|bounds| Bounds { min: bounds.min - origin - padding, max: bounds.max - origin + padding })
    }
}

impl Instance {
    #[inline(always)]
    pub fn mesh(&self) -> Option<&PlacedMesh> {
        match &self.geometry {
            PlacedGeometry::Mesh(placed) => Some(placed),
            PlacedGeometry::Primitive(_) => None,
        }
    }
}

impl PlacedMesh {
    /// A point or a line counts as its pieces.
    pub fn triangle_count(&self) -> usize {
        self.facing
            .as_ref()
            .map_or(self.mesh.triangles.len(), |facing| facing.piece_count() * self.mesh.elements())
    }

    /// The mesh's vertices at the corners of a triangle.
    #[inline(always)]
    pub fn vertices_of(&self, triangle: usize) -> [u32; 3] {
        let Some(facing) = &self.facing else { return self.mesh.triangles[triangle] };
        let [start, end, _] = self.mesh.element(triangle >> facing.piece_bits());
        Facing::corners_at_end(triangle).map(|is_at_end| if is_at_end { end } else { start })
    }

    #[inline(always)]
    pub fn has_normals(&self) -> bool {
        self.mesh.has_normals || self.facing.as_ref().is_some_and(|facing| facing.are_spheres())
    }
}
