//! What a property makes of a triangle's corner: a material, and a colour or texture coordinates.

use std::rc::Rc;

use super::properties::{Finish, Items, Properties, linear};
use crate::budget::Budget;
use crate::formats::defects::Defects;
use crate::formats::model_textures::ModelTexture;
use crate::math::Vec3;
use crate::picture::colour::from_linear;
use crate::scene::dials::MaterialDial;
use crate::scene::{AlphaMode, ColourParam, Material, ScalarParam, TextureBinding, TextureSlot};

/// Triangles whose first corners have equal ones share a material.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Paint {
    /// The group and the index that give the material its name and its finish, if any do.
    pub source: Option<(u32, u32)>,
    /// In sRGB, with alpha. Without one, the corners have the colours.
    pub colour: Option<[u8; 4]>,
    pub picture: Option<u32>,
    /// What shows through the picture.
    pub underlay: Option<[u8; 4]>,
}

#[derive(Clone, Copy, Default)]
pub struct Look {
    pub paint: Paint,
    pub colour: Option<[u8; 4]>,
    pub uv: Option<[f32; 2]>,
}

const FLATTENED: &str = "of its layered textures, only the top one is drawn";
/// The specification allows a material, a colour and any number of textures.
const MOST_LAYERS: usize = 16;

fn encoded(colour: Vec3) -> [u8; 4] {
    colour.map(from_linear).extend(1.0).to_array().map(|value| (value * 255.0).round() as u8)
}

fn over(top: [u8; 4], under: [u8; 4]) -> [u8; 4] {
    if top[3] == u8::MAX { top } else { encoded(linear(under).lerp(linear(top), f32::from(top[3]) / 255.0)) }
}

impl Properties {
    /// `None` if there is no such property.
    pub fn look(&self, id: u32, index: u32, defects: &Defects) -> Option<Look> {
        let Items::Layers { groups, indices } = &self.groups.get(&id)?.items else {
            return self.layer(id, index);
        };
        let indices =
            indices.get(index as usize)?.iter().map(|&index| index as u32).chain(std::iter::repeat(0));
        let mut layers = groups.iter().zip(indices).take(MOST_LAYERS);
        let mut look = layers.next().and_then(|(&(id, _), index)| self.layer(id, index))?;
        for (&(id, multiplies), index) in layers {
            let (top, under) = (self.layer(id, index)?, look.colour.or(look.paint.colour));
            let (source, colour) = (look.paint.source.or(top.paint.source), top.colour.or(top.paint.colour));
            let is_hidden = look.paint.picture.is_some() && (colour.is_none() || !multiplies);
            is_hidden.then(|| defects.warn(FLATTENED));
            let white = [u8::MAX; 4];
            look = match (colour, multiplies) {
                (Some(colour), true) => {
                    Look { colour: Some(encoded(linear(colour) * linear(under.unwrap_or(white)))), ..look }
                }
                (Some(_), false) if is_hidden => look,
                (Some(colour), false) => Look { colour: Some(over(colour, under.unwrap_or(white))), ..look },
                (None, true) => Look { colour: under, ..top },
                (None, false) => Look { paint: Paint { underlay: under, ..top.paint }, ..top },
            };
            look.paint = Paint { source, colour: None, ..look.paint };
        }
        Some(look)
    }

    fn layer(&self, id: u32, index: u32) -> Option<Look> {
        let (group, at, mut look) = (self.groups.get(&id)?, index as usize, Look::default());
        look.paint.source = group.finishes.map(|_| (id, index));
        match &group.items {
            Items::Materials(list) => {
                (look.paint.source, look.paint.colour) = (Some((id, index)), Some(list.get(at)?.1))
            }
            Items::Colours(list) => look.colour = Some(*list.get(at)?),
            Items::Coordinates { picture, uvs } => {
                (look.paint.picture, look.uv) = (Some(*picture), Some(*uvs.get(at)?));
                look.paint.source = group.finishes.map(|_| (id, 0));
            }
            Items::Mixtures { group, materials, shares } => {
                let (Items::Materials(list), shares) = (&self.groups.get(group)?.items, shares.get(at)?)
                else {
                    return None;
                };
                let given = |at: usize| shares.get(at).map_or(0.0, |share| share.clamp(0.0, 1.0) as f32);
                let (count, mut sum) = (materials.len().min(MOST_LAYERS), Vec3::ZERO);
                let total: f32 = (0..count).map(given).sum();
                for (at, &material) in materials[..count].iter().enumerate() {
                    let share = if total > 0.0 { given(at) / total } else { (count as f32).recip() };
                    sum += linear(list.get(material as usize)?.1) * share;
                }
                look.paint.colour = Some(encoded(sum));
            }
            Items::Layers { .. } => return None,
        }
        Some(look)
    }

    /// `picture` reads the texture with an id, and the unit is in metres.
    pub fn material(
        &self,
        paint: Paint,
        mut picture: impl FnMut(u32) -> Option<Rc<ModelTexture>>,
        (unit, budget, defects): (f64, &Budget, &Defects),
    ) -> Material {
        let mut material = Material::pbr(paint.colour.map_or(Vec3::ONE, linear));
        // SolidWorks writes an alpha of 0 for opaque.
        if let Some([.., alpha @ 1..=254]) = paint.colour {
            (material.alpha, material[ScalarParam::Opacity]) = (AlphaMode::Blend, f32::from(alpha) / 255.0);
        }
        let base = paint.picture.and_then(&mut picture).map(|picture| match paint.underlay {
            Some(under) if picture.with_holes(budget).is_some() => {
                picture.repainted(budget, |texel| over(texel, under))
            }
            _ => picture.plain.clone(),
        });
        let mut textures =
            Vec::from_iter(base.map(|texture| TextureBinding::new(TextureSlot::BASE, texture)));
        let source = paint.source.and_then(|(id, index)| Some((self.groups.get(&id)?, index as usize)));
        if let Some((Items::Materials(list), index)) = source.map(|(group, index)| (&group.items, index)) {
            material.name = Some(list[index].0.as_str().into());
        }
        let numbers = match source.and_then(|(group, index)| self.finishes.get(&group.finishes?)?.get(index))
        {
            None => vec![],
            Some(&Finish::Metallic { metallic, roughness }) => {
                vec![(ScalarParam::Metallic, metallic), (ScalarParam::Roughness, roughness)]
            }
            Some(&Finish::Specular { reflectance, glossiness }) => {
                // Ours multiplies the 4% that a dielectric reflects.
                material[ColourParam::Specular] = reflectance / 0.04;
                vec![(ScalarParam::Roughness, 1.0 - glossiness)]
            }
            Some(&Finish::Translucent { attenuation, ior, roughness }) => {
                material = Material { is_volume: true, name: material.name, ..Material::pbr(Vec3::ONE) };
                material[ColourParam::Absorption] = attenuation * unit as f32;
                vec![
                    (ScalarParam::Transmission, 1.0),
                    (ScalarParam::Ior, ior.max(1.0)),
                    (ScalarParam::Roughness, roughness),
                ]
            }
            Some(&Finish::MetallicMaps { tint, metallic, roughness }) => {
                material[ColourParam::Base] *= tint;
                // A picture that serves both has the metal in green.
                let maps = [
                    (ScalarParam::Metallic, metallic, usize::from(metallic.1 == roughness.1)),
                    (ScalarParam::Roughness, roughness, 0),
                ];
                textures.extend(maps.iter().filter_map(|&(parameter, (_, id), channel)| {
                    Some(TextureBinding::new(
                        TextureSlot::Scalar { parameter, channel },
                        picture(id)?.plain.clone(),
                    ))
                }));
                maps.map(|(parameter, (factor, _), _)| (parameter, factor)).into()
            }
            Some(Finish::SpecularMaps) => {
                defects.warn("its specular and glossiness maps are left out");
                vec![]
            }
        };
        numbers
            .into_iter()
            .for_each(|(parameter, value)| MaterialDial::Scalar(parameter).turn(&mut material, &[value]));
        Material { textures: textures.into(), ..material }
    }
}
