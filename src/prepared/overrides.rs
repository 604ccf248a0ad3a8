//! What a frame's settings change in a scene.

use std::sync::Arc;

use super::colouring::Colouring;
use crate::geometry::Geometry;
use crate::math::Vec3;
use crate::picture::colour::{from_bytes, to_linear};
use crate::scene::{ColourParam, Material, Pattern, ShadingModel, TextureSlot};

#[derive(Clone, Default, PartialEq)]
pub struct Overrides {
    pub variant: Option<Arc<str>>,
    /// In place of every base colour, its texture and the vertices' colours.
    pub colour: Option<[u8; 3]>,
    /// In place of the materials of the meshes that have its value.
    pub colouring: Option<Colouring>,
    /// Whether points are spheres, which take light.
    pub has_spheres: bool,
    /// In place of the materials' sidedness.
    pub cull: Option<bool>,
    /// For ray queries: every surface stops every ray, and points and lines, which have no size, are left out.
    pub is_solid: bool,
}

impl Overrides {
    /// A material, in its variant, as it is drawn. Points and lines have no back, and without normals no light can shade them.
    pub fn apply(&self, mut material: Material, geometry: &Geometry) -> Material {
        if let Some(rgb) = self.colour.map(from_bytes) {
            material[ColourParam::Base] = if material.is_physical() { rgb.map(to_linear) } else { rgb };
            let others = material.textures.iter().filter(|binding| binding.slot != TextureSlot::BASE);
            material.textures = others.cloned().collect();
            material.pattern =
                material.pattern.map(|own| Arc::new(Pattern { colour: None, ..own.pattern }.into()));
            // Bare points keep their fading with depth.
            material.ignores_vertex_colours = !geometry.mesh().is_some_and(|mesh| mesh.is_bare_points());
        }
        if let Geometry::Billboards(mesh) = geometry
            && material.model != ShadingModel::ShadowCatcher
        {
            material.is_one_sided = false;
            if mesh.has_normals || (self.has_spheres && mesh.is_points()) {
                return material;
            } else if material.is_physical() {
                material.model = ShadingModel::Unlit;
            } else if material.model == ShadingModel::FixedFunction {
                material[ColourParam::Emission] = std::mem::take(&mut material[ColourParam::Base]);
                material[ColourParam::Specular] = Vec3::ZERO;
            } else {
                material[ColourParam::Base] /= 2.0;
                material[ColourParam::Emission] = material[ColourParam::Base];
            }
        }
        material
    }

    /// Geometries of one kind get the same material from [`apply`](Self::apply). It is below [`Self::KINDS`].
    pub fn kind(geometry: &Geometry) -> usize {
        match geometry {
            Geometry::Billboards(mesh) if mesh.is_bare_points() => 3,
            Geometry::Billboards(mesh) if mesh.has_normals => 2,
            Geometry::Billboards(mesh) if mesh.is_points() => 4,
            Geometry::Billboards(_) => 1,
            _ => 0,
        }
    }

    pub const KINDS: usize = 5;
}
