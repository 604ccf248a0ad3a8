//! FBX's many kinds of material, as physical ones. Their colours are linear, and a texture takes a value's place.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use ufbx::{MaterialMap, ShaderType};

use crate::formats::defects::{Defects, INVISIBLE};
use crate::formats::failure::Outcome;
use crate::formats::files::{Files, with_slashes};
use crate::formats::model_textures::{ModelTexture, ModelTextures, left_out};
use crate::formats::names::with_extension;
use crate::math::{Affine2, DVec3, Vec2};
use crate::scene::dials::MaterialDial;
use crate::scene::{
    AlphaMode, ColourParam, Material, MaterialId, ScalarParam, SceneGraph, TextureBinding, TextureSlot,
};
use crate::texture::{ImageFile, Sampling, Wrap};

pub struct Materials<'a> {
    path: &'a Path,
    defects: &'a Defects,
    beside: ModelTextures<'a>,
    /// By the library's number for the name of their file.
    embedded: HashMap<(u32, Sampling), Outcome<Rc<ModelTexture>>>,
    handles: HashMap<u32, MaterialId>,
}

/// A picture, and the transform of its coordinates.
type Map = (Rc<ModelTexture>, Affine2);

impl<'a> Materials<'a> {
    pub fn new(files: &'a dyn Files, path: &'a Path, defects: &'a Defects) -> Self {
        Self {
            path,
            defects,
            beside: ModelTextures::new(files),
            embedded: HashMap::new(),
            handles: HashMap::new(),
        }
    }

    pub fn handle(&mut self, source: &ufbx::Material, graph: &mut SceneGraph) -> MaterialId {
        let id = source.element.typed_id;
        let handle =
            self.handles.get(&id).copied().unwrap_or_else(|| graph.materials.insert(self.read(source)));
        *self.handles.entry(id).or_insert(handle)
    }

    fn read(&mut self, source: &ufbx::Material) -> Material {
        let (pbr, mut textures) = (&source.pbr, Vec::new());
        let is_classic =
            matches!(source.shader_type, ShaderType::FbxLambert | ShaderType::FbxPhong | ShaderType::Unknown);
        let mut material =
            Material { name: Some((*source.element.name).into()), ..Material::plain(false).clone() };
        let mut set = |dial: MaterialDial, value: &[f64]| {
            value.iter().all(|number| number.is_finite()).then(|| dial.turn(&mut material, value));
        };
        let mut bind = |slot, texture: &Arc<_>, transform| {
            textures.push(TextureBinding { transform, ..TextureBinding::new(slot, Arc::clone(texture)) })
        };

        let (base, glow) = (self.map(&pbr.base_color), self.map(&pbr.emission_color));
        let colours = [
            (ColourParam::Base, (&pbr.base_color, &pbr.base_factor), &base),
            (ColourParam::Emission, (&pbr.emission_color, &pbr.emission_factor), &glow),
        ];
        for (parameter, (colour, factor), map) in
            colours.into_iter().filter(|(_, (colour, _), map)| colour.has_value || map.is_some())
        {
            let factor = if factor.has_value { factor.value_vec4.x } else { 1.0 };
            set(
                MaterialDial::Colour(parameter),
                &(if map.is_some() { DVec3::ONE } else { rgb(colour) } * factor).to_array(),
            );
        }
        glow.iter().for_each(|(picture, transform)| bind(TextureSlot::EMISSION, &picture.plain, *transform));
        if let Some((picture, transform)) = self.map(&pbr.normal_map).or_else(|| self.map(&source.fbx.bump)) {
            bind(TextureSlot::Normal { scale: 1.0 }, picture.normals(), transform);
        }

        if source.shader_type == ShaderType::FbxLambert {
            set(MaterialDial::Scalar(ScalarParam::Roughness), &[1.0]);
        } else if pbr.glossiness.has_value {
            set(MaterialDial::Scalar(ScalarParam::Roughness), &[pbr.roughness.value_vec4.x]);
        }
        let physical = [
            (ScalarParam::Roughness, &pbr.roughness),
            (ScalarParam::Metallic, &pbr.metalness),
            (ScalarParam::Transmission, &pbr.transmission_factor),
            (ScalarParam::Ior, &pbr.specular_ior),
            (ScalarParam::Clearcoat, &pbr.coat_factor),
            (ScalarParam::ClearcoatRoughness, &pbr.coat_roughness),
        ];
        for (parameter, value) in physical.into_iter().filter(|_| !is_classic) {
            let map = self.map(value).filter(|_| parameter != ScalarParam::Ior);
            if value.has_value || map.is_some() {
                set(MaterialDial::Scalar(parameter), &[if map.is_some() { 1.0 } else { value.value_vec4.x }]);
            }
            map.iter().for_each(|(picture, transform)| {
                bind(TextureSlot::Scalar { parameter, channel: 0 }, &picture.plain, *transform)
            });
        }

        // Only a picture that is joined to the transparency counts for it. A base colour's alpha is often something else.
        let holes = [&pbr.opacity, &source.fbx.transparency_color, &source.fbx.transparency_factor];
        let (holes, budget) =
            (holes.into_iter().find_map(|value| self.map(value)), self.beside.files.budget());
        let opacity = if holes.is_some() { 1.0 } else { self.opacity(source, is_classic) };
        set(MaterialDial::Scalar(ScalarParam::Opacity), &[opacity]);
        let is_in_base =
            holes.as_ref().zip(base.as_ref()).is_some_and(|(holes, base)| Rc::ptr_eq(&holes.0, &base.0));
        let mut is_blended = opacity < 1.0;
        if let Some((picture, transform)) = holes {
            let has_alpha = picture.with_holes(&budget).is_some();
            is_blended = has_alpha || !is_in_base;
            let slot = TextureSlot::Scalar {
                parameter: ScalarParam::Opacity,
                channel: if has_alpha { 3 } else { 0 },
            };
            (!is_in_base).then(|| bind(slot, &picture.plain, transform));
        }
        if let Some((picture, transform)) = &base {
            bind(
                TextureSlot::BASE,
                if is_blended && !is_in_base { picture.opaque(&budget) } else { &picture.plain },
                *transform,
            );
        }
        let alpha = if is_blended { AlphaMode::Blend } else { AlphaMode::Opaque };
        let is_volume = material[ScalarParam::Transmission] > 0.0 && !source.features.thin_walled.enabled;
        Material { alpha, is_volume, textures: textures.into(), ..material }
    }

    fn opacity(&self, source: &ufbx::Material, is_classic: bool) -> f64 {
        let (clear, factor) = (&source.fbx.transparency_color, &source.fbx.transparency_factor);
        let opacity = match ufbx::find_prop(&source.element.props, "Opacity") {
            _ if source.pbr.opacity.has_value => rgb(&source.pbr.opacity).element_sum() / 3.0,
            _ if !is_classic => 1.0,
            Some(own) => own.value_vec4.x,
            None => 1.0 - rgb(clear).element_sum() / 3.0 * factor.value_vec4.x,
        };
        if opacity <= 0.0 {
            self.defects.note(INVISIBLE, || format!("the material {:?}", &*source.element.name));
        }
        if opacity > 0.0 { opacity } else { 1.0 }
    }

    fn map(&mut self, value: &MaterialMap) -> Option<Map> {
        let whole = value.texture.as_deref().filter(|_| value.texture_enabled)?;
        let name = whole.element.name.escape_debug();
        match whole.file_textures.len() {
            0 => self.defects.warn(left_out(&name.to_string(), "it is made of no picture")),
            1 => {}
            _ => {
                self.defects.warn(format!("of the pictures of the texture `{name}`, only the first is drawn"))
            }
        }
        let texture = whole.file_textures.first()?;
        let wrap = [texture.wrap_u, texture.wrap_v]
            .map(|mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat });
        let picture = self.picture(texture, Sampling { wrap, ..Sampling::default() });
        let ufbx::Matrix { m00, m10, m01, m11, m03, m13, .. } = texture.texture_to_uv;
        let own = Affine2::from_cols_array(&[m00, m10, m01, m11, m03, m13].map(|number| number as f32));
        // The file's v runs up, and ours down.
        let flip = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
        let transform =
            if texture.has_uv_transform && own.is_finite() { flip * own * flip } else { Affine2::IDENTITY };
        Some((picture.map_err(|warning| self.defects.warn(warning)).ok()?, transform))
    }

    fn picture(&mut self, texture: &ufbx::Texture, sampling: Sampling) -> Outcome<Rc<ModelTexture>> {
        let references = [&*texture.raw_relative_filename, &*texture.raw_absolute_filename];
        let path = with_slashes(Path::new(if references[0].is_empty() {
            &*texture.absolute_filename
        } else {
            &*texture.relative_filename
        }));
        let (name, files) = (path.file_name().unwrap_or_default().to_string_lossy(), self.beside.files);
        let shown = name.escape_debug().to_string();
        if !texture.content.is_empty() {
            let read = || {
                let _claim = files.budget().claim(texture.content.len(), 1, "a texture")?;
                Ok(ModelTexture::new(
                    ImageFile::new(texture.content.to_vec(), &*name)?.verified(&files.budget())?,
                    sampling,
                ))
            };
            let picture = self.embedded.entry((texture.file_index, sampling)).or_insert_with(read);
            return picture.clone().map_err(|cause| left_out(&shown, &cause));
        }
        // Programs unpack a file's pictures into a folder named after it, and download sites into one called textures.
        let folders: [PathBuf; 3] = [
            with_extension(self.path, "fbm"),
            self.path.with_file_name("textures"),
            self.path.with_file_name("../textures"),
        ];
        let found = references
            .iter()
            .filter(|reference| !reference.is_empty())
            .find_map(|reference| files.find(reference, self.path));
        self.beside.read(
            &shown,
            found.or_else(|| folders.iter().find_map(|folder| files.locate(&folder.join(&*name)))),
            sampling,
        )
    }
}

/// One number stands for a grey.
fn rgb(value: &MaterialMap) -> DVec3 {
    let ufbx::Vec4 { x, y, z, .. } = value.value_vec4;
    if value.value_components == 1 { DVec3::splat(x) } else { DVec3::new(x, y, z) }
}
