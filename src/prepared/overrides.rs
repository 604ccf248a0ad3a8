//! What a frame's settings change in a scene.

use std::sync::Arc;

use crate::geometry::Geometry;
use crate::geometry::primitive::Disk;
use crate::math::{Bounds, DAffine3, DVec3, Vec3};
use crate::picture::colour::{from_bytes, to_linear};
use crate::scene::{AlphaMode, ColourParam, Material, PosedShape, ShadingModel, TextureSlot};

#[derive(Clone, Default, PartialEq)]
pub struct Overrides {
    pub variant: Option<Arc<str>>,
    /// In place of every base colour and its texture.
    pub colour: Option<[u8; 3]>,
    /// In place of the materials' sidedness.
    pub cull: Option<bool>,
    pub ground: Option<Ground>,
    /// For ray queries: every surface stops every ray, and points and lines, which have no size, are left out.
    pub is_solid: bool,
}

/// A disk under the scene that catches its ambient occlusion.
#[derive(Clone, Copy, PartialEq)]
pub struct Ground {
    /// Of what stands on it.
    pub bounds: Bounds,
    /// A unit vector.
    pub up: DVec3,
}

impl Overrides {
    /// A material, in its variant, as it is drawn. Points and lines have no back, and without normals no light can shade them.
    pub fn apply(&self, mut material: Material, geometry: &Geometry) -> Material {
        if let Some(rgb) = self.colour.map(from_bytes) {
            material[ColourParam::Base] = if material.is_physical() { rgb.map(to_linear) } else { rgb };
            let others = material.textures.iter().filter(|binding| binding.slot != TextureSlot::BASE);
            material.textures = others.cloned().collect();
        }
        if let Geometry::Billboards(mesh) = geometry {
            material.is_one_sided = false;
            if !mesh.has_normals && material.is_physical() {
                material.model = ShadingModel::Unlit;
            } else if !mesh.has_normals && material.model == ShadingModel::FixedFunction {
                material[ColourParam::Emission] = std::mem::take(&mut material[ColourParam::Base]);
                material[ColourParam::Specular] = Vec3::ZERO;
            } else if !mesh.has_normals {
                material[ColourParam::Base] /= 2.0;
                material[ColourParam::Emission] = material[ColourParam::Base];
            }
        }
        material
    }

    /// Geometries of one kind get the same material from [`apply`](Self::apply). It is below [`Self::KINDS`].
    pub fn kind(geometry: &Geometry) -> usize {
        match geometry {
            Geometry::Billboards(mesh) => 1 + usize::from(mesh.has_normals),
            _ => 0,
        }
    }

    pub const KINDS: usize = 3;
}

impl Ground {
    /// It is darkened by what lies within this fraction of the scene's size.
    const REACH: f64 = 0.3;

    pub fn occlusion_radius(&self) -> f32 {
        (self.bounds.diagonal() * Self::REACH) as f32
    }

    pub fn shape(&self) -> PosedShape {
        let size = self.bounds.diagonal();
        let drop = self.bounds.size().dot(self.up.abs()) / 2.0 + size * 1e-4;
        PosedShape {
            geometry: Geometry::Primitive(
                Disk { normal: self.up, radius: size * (0.5 + Self::REACH) }.into(),
            ),
            transform: DAffine3::from_translation(self.bounds.centre() - self.up * drop),
            id: 0,
        }
    }

    pub fn material() -> Material {
        Material {
            model: ShadingModel::ShadowCatcher,
            alpha: AlphaMode::Blend,
            is_one_sided: true,
            casts_shadows: false,
            ..Material::pbr(Vec3::ZERO)
        }
    }
}
