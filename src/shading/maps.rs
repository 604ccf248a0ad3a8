//! Applying a material's textures to a surface.

use super::chart::{Chart, Patch};
use super::{Shader, Surface};
use crate::math::lanes::*;
use crate::math::{Affine2, Vec3s};
use crate::picture::tone::decoded;
use crate::scene::{Alpha, Material, Role, Share};

/// Where eight pixels lie on a surface's textures.
pub struct Mapping<S: Simd> {
    pub chart: Chart<S>,
    pub second_chart: Option<Chart<S>>,
    /// Toward a normal map's right and top, where the file gives them.
    pub axes: Option<[Vec3s<S>; 2]>,
    pub patch: Patch<S>,
    pub lanes: Mask<S>,
}

impl Shader {
    /// The surface's normal must still be that of its front.
    #[inline(always)]
    pub(super) fn apply_maps<S: Simd>(
        &self,
        material: &Material,
        mapping: &Mapping<S>,
        surface: &mut Surface<S>,
    ) {
        let simd = mapping.lanes.token();
        for map in &*material.maps {
            let mut chart =
                *mapping.second_chart.as_ref().filter(|_| map.uses_second_uvs).unwrap_or(&mapping.chart);
            if map.transform != Affine2::IDENTITY {
                chart = chart.transformed(&map.transform);
            }
            let lookup = chart.lookup(&mapping.patch, mapping.lanes);
            let has_opacity = map.role == Role::Diffuse && material.alpha != Alpha::Opaque;
            let (mut colour, alpha) = match has_opacity || matches!(map.role, Role::Share { channel: 3, .. })
            {
                true => lookup.read::<true>(simd, &map.texture),
                false => lookup.read::<false>(simd, &map.texture),
            };
            if self.style.is_linear
                && matches!(map.role, Role::Diffuse | Role::Emit | Role::Specular | Role::Sheen)
            {
                colour = decoded(colour);
            }
            match (map.role, &mut surface.finish) {
                (Role::Diffuse, Some(finish)) if has_opacity => {
                    surface.diffuse = surface.diffuse * colour;
                    finish.scale(Share::Opacity, alpha);
                }
                (Role::Diffuse, _) => surface.diffuse = surface.diffuse * colour,
                (Role::Emit, _) => surface.emit = surface.emit * colour,
                (Role::Specular, _) => surface.specular = surface.specular * colour,
                (Role::Normal { scale }, _) => {
                    let [right, up] = match mapping.axes {
                        Some(axes) => axes,
                        None => chart.axes(surface.normal),
                    };
                    let tilt = colour + colour - floats(simd, 1.0);
                    surface.normal =
                        (right * (tilt.x * scale) + up * (tilt.y * scale) + surface.normal * tilt.z)
                            .unit_or(surface.normal);
                }
                (_, None) => {}
                (Role::Sheen, Some(finish)) => finish.sheen = finish.sheen * colour,
                (Role::Occlusion { strength }, Some(finish)) => {
                    finish.occlude((colour.x - 1.0) * strength + 1.0)
                }
                (Role::MetallicRoughness, Some(finish)) => {
                    finish.scale(Share::Metallic, colour.z);
                    finish.scale(Share::Roughness, colour.y);
                }
                (Role::Share { share, channel }, Some(finish)) => {
                    finish.scale(share, [colour.x, colour.y, colour.z, alpha][channel])
                }
            }
        }
    }
}
