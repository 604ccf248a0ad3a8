//! Colouring points and meshes by a value.

use std::sync::Arc;

use crate::geometry::{Field, Mesh};
use crate::math::{DAffine3, DVec3, Vec3};
use crate::picture::ColourMap;
use crate::picture::colour::byte_to_linear;
use crate::scene::{ColourParam, Material, ScalarParam, TextureBinding, TextureSlot};
use crate::texture::{Minification, Sampling, Texture, Wrap};

/// The texels of a map's texture.
const STEPS: usize = 256;

#[derive(Clone, PartialEq)]
pub struct Colouring {
    pub name: Arc<str>,
    /// If the value is how far a point lies along this vector of the scene. Otherwise it is the field of that name.
    pub axis: Option<DVec3>,
    pub map: ColourMap,
    /// The two differ.
    pub range: [f64; 2],
}

/// How a painted mesh holds its colours.
#[derive(Clone, Copy, PartialEq)]
pub enum Paint {
    AtVertices,
    /// Its texture coordinates are places in the map, so that the values are interpolated and not their colours.
    Mapped,
}

impl Colouring {
    /// A copy of the mesh in the colours of its values, if it has any. The transform is from its space to the scene's.
    pub fn painted(&self, mesh: &Mesh, transform: &DAffine3) -> Option<(Mesh, Paint)> {
        let values: Vec<f64> = match self.axis {
            Some(axis) => {
                let transform = mesh.vertex_transform(transform);
                mesh.positions().map(|point| transform.transform_point3(point).dot(axis)).collect()
            }
            None => self.field_of(mesh)?.values.iter().map(|&value| value.into()).collect(),
        };
        let (colours, tangents, fields) = Default::default();
        let mut painted = Mesh { colours, tangents, fields, ..mesh.clone() };
        let colours = values.iter().map(|&value| self.map.colour(value, self.range));
        if !mesh.cloud.is_empty() {
            painted.cloud.colours = colours.collect();
        } else if self.map == ColourMap::Classes || values.iter().any(|value| !value.is_finite()) {
            let linear = |rgb: [u8; 3]| Vec3::from(rgb.map(byte_to_linear)).extend(1.0).to_array();
            painted.colours = colours.map(linear).collect();
        } else {
            for (vertex, value) in painted.vertices.iter_mut().zip(values) {
                let texel = ((value - self.range[0]) / (self.range[1] - self.range[0]) * (STEPS - 1) as f64)
                    .clamp(-1e7, 1e7);
                vertex.uv = [((texel + 0.5) / STEPS as f64) as f32, 0.5];
            }
            // Bare points would fade with depth.
            painted.colours = vec![[1.0; 4]; if mesh.is_points() { mesh.vertex_count() } else { 0 }];
            return Some((painted, Paint::Mapped));
        }
        Some((painted, Paint::AtVertices))
    }

    fn field_of<'a>(&self, mesh: &'a Mesh) -> Option<&'a Field> {
        mesh.fields.iter().find(|field| field.is_called(&self.name))
    }

    /// A plain white one that is lit as the mesh's own is, and shows that paint.
    pub fn material(&self, own: &Material, paint: Paint) -> Material {
        let plain = match own.is_physical() {
            true => Material::plain(true).clone().with(ScalarParam::Roughness, 0.7),
            false => Material::phong(),
        };
        let textures =
            (paint == Paint::Mapped).then(|| TextureBinding::new(TextureSlot::BASE, self.texture()));
        Material {
            model: own.model,
            is_one_sided: own.is_one_sided,
            textures: textures.into_iter().collect(),
            ..plain
        }
        .with(ColourParam::Base, Vec3::ONE)
    }

    fn texture(&self) -> Arc<Texture> {
        let texel = |step| self.map.colour(step as f64, [0.0, (STEPS - 1) as f64]);
        let texels: [_; STEPS] =
            std::array::from_fn(texel).map(|[red, green, blue]| [red, green, blue, u8::MAX]);
        let sampling =
            Sampling { wrap: [Wrap::Clamp; 2], minification: Minification::Bilinear, ..Sampling::default() };
        Arc::new(Texture::new(STEPS, &texels, sampling))
    }
}
