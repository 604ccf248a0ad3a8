//! The properties of glTF's materials, lights and cameras that an animation can point to, and their values in the file.
//!
//! Turning every dial to its value is also how they are read, so a clip and a still cannot disagree.

use std::f64::consts::FRAC_PI_4;

use arrayvec::ArrayVec;

use super::material_model::textures_of;
use super::schema;
use crate::scene::dials::{CameraDial, LightDial, MaterialDial, TextureDial};
use crate::scene::{ColourParam, ScalarParam};

pub struct Setting<Dial> {
    /// The two halves of its JSON pointer, from the material, the light or the camera.
    pub path: [&'static str; 2],
    pub dial: Dial,
    pub value: ArrayVec<f64, 4>,
}

fn setting<Dial, T: Copy + Into<f64>>(
    object: &'static str,
    key: &'static str,
    dial: Dial,
    value: &[T],
) -> Setting<Dial> {
    Setting { path: [object, key], dial, value: value.iter().map(|&number| number.into()).collect() }
}

#[rustfmt::skip]
pub fn of_material(source: &schema::Material) -> Vec<Setting<MaterialDial>> {
    use MaterialDial::*;
    use ScalarParam::*;
    const CORE: &str = "pbrMetallicRoughness/";
    const EXTENSION: &str = "extensions/KHR_materials_";
    const WHITE: [f32; 3] = [1.0; 3];
    let (base, more) = (&source.pbr_metallic_roughness, &source.extensions);
    let (film, coat, leaf) = (&more.iridescence, &more.clearcoat, &more.translucency);
    let number = |key, dial, value: f32| setting(EXTENSION, key, dial, &[value]);
    let colour = |key, dial, value: [f32; 3]| setting(EXTENSION, key, dial, &value);
    let mut settings = vec![
        setting(CORE, "baseColorFactor", BaseColour, &base.base_color_factor.unwrap_or([1.0; 4])),
        setting(CORE, "metallicFactor", Scalar(Metallic), &[base.metallic_factor.unwrap_or(1.0)]),
        setting(CORE, "roughnessFactor", Scalar(Roughness), &[base.roughness_factor.unwrap_or(1.0)]),
        setting("", "alphaCutoff", AlphaCutoff, &[source.alpha_cutoff.unwrap_or(0.5)]),
        setting("", "emissiveFactor", Colour(ColourParam::Emission), &source.emissive_factor),
        number("emissive_strength/emissiveStrength", EmissionStrength, more.emission.emissive_strength.unwrap_or(1.0)),
        number("ior/ior", Scalar(Ior), more.refraction.ior.unwrap_or(1.5)),
        number("specular/specularFactor", Scalar(Specular), more.specular.specular_factor.unwrap_or(1.0)),
        colour("specular/specularColorFactor", Colour(ColourParam::Specular), more.specular.specular_color_factor.unwrap_or(WHITE)),
        number("transmission/transmissionFactor", Scalar(Transmission), more.transmission.transmission_factor),
        number("volume/thicknessFactor", Thickness, more.volume.thickness_factor),
        colour("volume/attenuationColor", AttenuationColour, more.volume.attenuation_color.unwrap_or(WHITE)),
        number("volume/attenuationDistance", AttenuationDistance, more.volume.attenuation_distance.unwrap_or(0.0)),
        number("dispersion/dispersion", Scalar(Dispersion), more.dispersion.dispersion),
        number("clearcoat/clearcoatFactor", Scalar(Clearcoat), coat.clearcoat_factor),
        number("clearcoat/clearcoatRoughnessFactor", Scalar(ClearcoatRoughness), coat.clearcoat_roughness_factor),
        colour("sheen/sheenColorFactor", Colour(ColourParam::Sheen), more.sheen.sheen_color_factor),
        number("sheen/sheenRoughnessFactor", Scalar(SheenRoughness), more.sheen.sheen_roughness_factor),
        number("anisotropy/anisotropyStrength", Scalar(Anisotropy), more.anisotropy.anisotropy_strength),
        number("anisotropy/anisotropyRotation", Scalar(AnisotropyRotation), more.anisotropy.anisotropy_rotation),
        number("iridescence/iridescenceFactor", Scalar(Iridescence), film.iridescence_factor),
        number("iridescence/iridescenceIor", Scalar(FilmIor), film.iridescence_ior.unwrap_or(1.3)),
        number("iridescence/iridescenceThicknessMinimum", Scalar(FilmThinnest), film.iridescence_thickness_minimum.unwrap_or(100.0)),
        number("iridescence/iridescenceThicknessMaximum", Scalar(FilmThickest), film.iridescence_thickness_maximum.unwrap_or(400.0)),
        number("diffuse_transmission/diffuseTransmissionFactor", Scalar(DiffuseTransmission), leaf.diffuse_transmission_factor),
        colour("diffuse_transmission/diffuseTransmissionColorFactor", Colour(ColourParam::Translucency), leaf.diffuse_transmission_color_factor.unwrap_or(WHITE)),
    ];
    if let Some(glossy) = &more.glossy {
        // These take the place of the others, and no pointer leads to them.
        settings.extend([
            setting("", "", BaseColour, &glossy.diffuse_factor.unwrap_or([1.0; 4])),
            setting("", "", Colour(ColourParam::Specular), &glossy.specular_factor.unwrap_or(WHITE).map(|value| value.min(1.0))),
            setting("", "", Scalar(Ior), &[0.0]),
            setting("", "", Scalar(Metallic), &[0.0]),
            setting("", "", Scalar(Roughness), &[1.0 - glossy.glossiness_factor.unwrap_or(1.0)]),
        ]);
    }
    for (path, slot, used) in textures_of(source) {
        let (transform, dial) = (&used.extensions.transform, |dial| Texture(slot, dial));
        let strength = if path == "occlusionTexture" { "/strength" } else { "/scale" };
        settings.extend([
            setting(path, "/extensions/KHR_texture_transform/scale", dial(TextureDial::Scale), &transform.scale.unwrap_or([1.0; 2])),
            setting(path, "/extensions/KHR_texture_transform/rotation", dial(TextureDial::Rotation), &[transform.rotation]),
            setting(path, "/extensions/KHR_texture_transform/offset", dial(TextureDial::Offset), &transform.offset),
            setting(path, strength, dial(TextureDial::Strength), &[used.scale.unwrap_or(1.0)]),
        ]);
    }
    settings
}

pub fn of_light(light: &schema::Light) -> Vec<Setting<LightDial>> {
    vec![
        setting("", "color", LightDial::Colour, &light.color.unwrap_or([1.0; 3])),
        setting("", "intensity", LightDial::Intensity, &[light.intensity.unwrap_or(1.0)]),
        setting("", "range", LightDial::Range, &[light.range.unwrap_or(0.0)]),
        setting("spot/", "innerConeAngle", LightDial::InnerAngle, &[light.spot.inner_cone_angle]),
        setting(
            "spot/",
            "outerConeAngle",
            LightDial::OuterAngle,
            &[light.spot.outer_cone_angle.unwrap_or(FRAC_PI_4)],
        ),
    ]
}

pub fn of_camera(camera: &schema::Camera) -> Vec<Setting<CameraDial>> {
    let (lens, range) = match (&camera.perspective, &camera.orthographic) {
        (Some(lens), _) => (setting("perspective/", "yfov", CameraDial::Fov, &[lens.yfov]), &lens.range),
        (_, Some(lens)) => {
            (setting("orthographic/", "ymag", CameraDial::HalfHeight, &[lens.ymag]), &lens.range)
        }
        _ => return Vec::new(),
    };
    let near = setting(lens.path[0], "znear", CameraDial::Near, &[range.znear.unwrap_or(0.0)]);
    let far = setting(lens.path[0], "zfar", CameraDial::Far, &[range.zfar.unwrap_or(f64::INFINITY)]);
    vec![lens, near, far]
}
