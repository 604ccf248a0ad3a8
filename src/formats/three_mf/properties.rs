//! The resources of the materials specification, as a part lists them.

use std::collections::HashMap;

use super::xml::Tag;
use crate::formats::corners::flipped;
use crate::formats::failure::Outcome;
use crate::math::Vec3;
use crate::picture::colour::byte_to_linear;
use crate::scene::Material;
use crate::texture::{Sampling, Wrap};

#[derive(Default)]
pub struct Properties {
    pub groups: HashMap<u32, Group>,
    /// The path of each picture, and how it is read.
    pub pictures: HashMap<u32, (String, Sampling)>,
    pub finishes: HashMap<u32, Vec<Finish>>,
    /// The resource that is being read.
    open: u32,
}

pub struct Group {
    pub items: Items,
    /// The resource that has its finishes.
    pub finishes: Option<u32>,
}

pub enum Items {
    /// Each with its name. Colours are sRGB, with alpha.
    Materials(Vec<(String, [u8; 4])>),
    Colours(Vec<[u8; 4]>),
    Coordinates {
        picture: u32,
        uvs: Vec<[f32; 2]>,
    },
    /// Each is a list of shares of these base materials.
    Mixtures {
        group: u32,
        materials: Vec<f64>,
        shares: Vec<Vec<f64>>,
    },
    /// Each is a list of indices into these groups. A group either multiplies those before it, or lies over them.
    Layers {
        groups: Vec<(u32, bool)>,
        indices: Vec<Vec<f64>>,
    },
}

/// What the specification calls display properties. Their colours are linear.
pub enum Finish {
    Metallic {
        metallic: f64,
        roughness: f64,
    },
    Specular {
        reflectance: Vec3,
        glossiness: f64,
    },
    /// The attenuation is for a metre.
    Translucent {
        attenuation: Vec3,
        ior: f64,
        roughness: f64,
    },
    /// Each number multiplies a picture.
    MetallicMaps {
        tint: Vec3,
        metallic: (f64, u32),
        roughness: (f64, u32),
    },
    SpecularMaps,
}

pub fn linear([red, green, blue, _]: [u8; 4]) -> Vec3 {
    [red, green, blue].map(byte_to_linear).into()
}

impl Properties {
    pub fn read(&mut self, name: &[u8], tag: &Tag<'_>) -> Outcome {
        if let Some(items) = Items::opened_by(name, tag)? {
            self.open = tag.required_index("id")?;
            self.groups.insert(self.open, Group { items, finishes: tag.index("displaypropertiesid")? });
        } else if name == b"texture2d" {
            let wrap = ["tilestyleu", "tilestylev"].map(|name| match &*tag.text(name).to_lowercase() {
                "mirror" => Wrap::Mirror,
                "clamp" | "none" => Wrap::Clamp,
                _ => Wrap::Repeat,
            });
            let sampling =
                Sampling { wrap, is_crisp: tag.text("filter") == "nearest", ..Sampling::default() };
            self.pictures.insert(tag.required_index("id")?, (tag.text("path"), sampling));
        } else if name.ends_with(b"displayproperties") {
            self.open = tag.required_index("id")?;
        } else if let Some(group) = self.groups.get_mut(&self.open) {
            group.items.read(name, tag)?;
        }
        if let Some(finish) = Finish::read(name, tag)? {
            self.finishes.entry(self.open).or_default().push(finish);
        }
        Ok(())
    }
}

impl Items {
    fn opened_by(name: &[u8], tag: &Tag<'_>) -> Outcome<Option<Self>> {
        Ok(Some(match name {
            b"basematerials" => Self::Materials(Vec::new()),
            b"colorgroup" => Self::Colours(Vec::new()),
            b"texture2dgroup" => Self::Coordinates { picture: tag.required_index("texid")?, uvs: Vec::new() },
            b"compositematerials" => {
                let (group, materials) = (tag.required_index("matid")?, tag.numbers("matindices")?);
                Self::Mixtures { group, materials, shares: Vec::new() }
            }
            b"multiproperties" => {
                let methods = tag.text("blendmethods");
                let multiplies =
                    [false].into_iter().chain(methods.split_whitespace().map(|method| method == "multiply"));
                let ids = tag.numbers("pids")?.into_iter().map(|id| id as u32);
                Self::Layers {
                    groups: ids.zip(multiplies.chain(std::iter::repeat(false))).collect(),
                    indices: Vec::new(),
                }
            }
            _ => return Ok(None),
        }))
    }

    fn read(&mut self, name: &[u8], tag: &Tag<'_>) -> Outcome {
        let [red, green, blue] = Material::PLAIN_COLOUR;
        match (self, name) {
            (Self::Materials(list), b"base") => {
                list.push((tag.text("name"), tag.colour_or("displaycolor", [red, green, blue, u8::MAX])?))
            }
            (Self::Colours(list), b"color") => list.push(tag.colour_or("color", [u8::MAX; 4])?),
            (Self::Coordinates { uvs, .. }, b"tex2coord") => {
                let [Some(u), Some(v)] = tag.values(["u", "v"]) else { return Err(tag.lack_of("u or v")) };
                uvs.push(flipped([tag.lenient_number(&u)?, tag.lenient_number(&v)?]));
            }
            (Self::Mixtures { shares, .. }, b"composite") => shares.push(tag.numbers("values")?),
            (Self::Layers { indices, .. }, b"multi") => indices.push(tag.numbers("pindices")?),
            _ => {}
        }
        Ok(())
    }
}

impl Finish {
    fn read(name: &[u8], tag: &Tag<'_>) -> Outcome<Option<Self>> {
        let map = |factor, picture| Outcome::Ok((tag.number_or(factor, 1.0)?, tag.required_index(picture)?));
        Ok(Some(match name {
            b"pbmetallic" => Self::Metallic {
                metallic: tag.number_or("metallicness", 0.0)?,
                roughness: tag.number_or("roughness", 1.0)?,
            },
            b"pbspecular" => Self::Specular {
                reflectance: linear(tag.colour_or("specularcolor", [0x38; 4])?),
                glossiness: tag.number_or("glossiness", 0.0)?,
            },
            b"translucent" => {
                let numbers = tag.numbers("attenuation")?;
                Self::Translucent {
                    attenuation: [0, 1, 2]
                        .map(|at| numbers.get(at).map_or(0.0, |number| number.clamp(0.0, 1e12) as f32))
                        .into(),
                    ior: tag.number_or("refractiveindex", 1.0)?,
                    roughness: tag.number_or("roughness", 0.0)?,
                }
            }
            b"pbmetallictexturedisplayproperties" => Self::MetallicMaps {
                tint: linear(tag.colour_or("basecolorfactor", [u8::MAX; 4])?),
                metallic: map("metallicfactor", "metallictextureid")?,
                roughness: map("roughnessfactor", "roughnesstextureid")?,
            },
            b"pbspeculartexturedisplayproperties" => Self::SpecularMaps,
            _ => return Ok(None),
        }))
    }
}
