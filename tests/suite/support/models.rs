//! A small glTF scene for each feature of materials, lights and motion.

use std::f32::consts::{PI, TAU};

use glam::DVec3;
use rushlight::{Environment, Settings};
use serde_json::{Value, json};

use super::gltf::*;

pub struct Model {
    pub name: &'static str,
    pub gltf: Gltf,
    /// Adds the options that show the feature.
    pub options: fn(Settings) -> Settings,
}

pub fn all() -> Vec<Model> {
    let model = |name, gltf, options| Model { name, gltf, options };
    let usual: fn(Settings) -> Settings = |settings| settings;
    let shadows: fn(Settings) -> Settings = |settings| settings.shadows(true);
    let dark: fn(Settings) -> Settings = |settings| settings.shadows(true).environment(Environment::none());
    vec![
        model("textures", textures(), usual),
        model("roughness", roughness(), usual),
        model("vertex-colours", vertex_colours(), usual),
        model("alpha-mask", alpha_mask(), shadows),
        model("alpha-blend", alpha_blend(), shadows),
        model("thin-glass", glass(json!({})), shadows),
        model("volume-glass", glass(volume()), shadows),
        model("frosted-glass", frosted_glass(), shadows),
        model("clear-coat", clear_coat(), usual),
        model("sheen", sheen(), usual),
        model("mirror", mirror(), usual),
        model("panorama", roughness(), |settings| settings.environment(panorama()).exposure(0.5)),
        model("emissive", emissive(), dark),
        model("punctual-lights", punctual_lights(), dark),
        model("skin", with_three_clips(), |settings| settings.clip("Lean").frame(14)),
        model("morph", with_three_clips(), |settings| settings.clip("Spread").frame(14)),
        model("points-and-lines", points_and_lines(), usual),
        model("ground", instances(), |settings| settings.ground(true)),
        model("transparent-ground", instances(), |settings| settings.ground(true).transparent(true)),
        model("occlusion", pair(matte(0.8), matte(0.8)), |settings| settings.occlusion(true)),
    ]
}

impl Gltf {
    /// A sphere of radius 1 with normals and texture coordinates. Returns its node.
    fn add_ball(&mut self, material: Value, mut node: Value) -> usize {
        const RINGS: u16 = 12;
        const SECTORS: u16 = 24;
        let grid =
            |rows, columns| (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)));
        let uvs: Vec<[f32; 2]> = grid(RINGS + 1, SECTORS + 1)
            .map(|(ring, sector)| {
                [f32::from(sector) / f32::from(SECTORS), f32::from(ring) / f32::from(RINGS)]
            })
            .collect();
        // The system's sine differs between machines, and the checksums must not.
        let point = |&[u, v]: &[f32; 2]| {
            let ((sine, cosine), (radius, y)) = (libm::sincosf(u.fract() * TAU), libm::sincosf(v * PI));
            [radius.max(0.0) * sine, y, radius.max(0.0) * cosine]
        };
        let points = self.floats(&uvs.iter().map(point).collect::<Vec<_>>());
        let quad = |(ring, sector): (u16, u16)| {
            let (top, bottom) = (ring * (SECTORS + 1) + sector, (ring + 1) * (SECTORS + 1) + sector);
            [top, bottom, bottom + 1, top, bottom + 1, top + 1]
        };
        let indices: Vec<u16> = grid(RINGS, SECTORS).flat_map(quad).collect();
        let primitive = json!({
            "attributes": {"POSITION": points, "NORMAL": points, "TEXCOORD_0": self.floats(&uvs)},
            "indices": self.accessor(&indices, UNSIGNED_SHORT, "SCALAR"),
            "material": self.add("materials", material),
        });
        node["mesh"] = self.add("meshes", json!({"primitives": [primitive]})).into();
        self.root(node)
    }

    /// A square texture with the default sampler, as a material refers to it.
    fn pattern(&mut self, side: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Value {
        let texels: Vec<_> = (0..side * side).map(|index| texel(index % side, index / side)).collect();
        json!({"index": self.texture(side, &texels, json!({}))})
    }

    /// A floor at y = −1 with so many checks along a side.
    fn add_floor(&mut self, checks: u32) {
        let is_light = |x: u32, y: u32| (x * checks / 128 + y * checks / 128).is_multiple_of(2);
        let mut material = matte(1.0);
        material["pbrMetallicRoughness"]["baseColorTexture"] =
            self.pattern(128, |x, y| if is_light(x, y) { [230, 225, 210, 255] } else { [40, 60, 110, 255] });
        let node =
            json!({"translation": [0, -1, 0], "rotation": turn(DVec3::X, -90.0), "scale": [2.4, 1.7, 1]});
        self.add_square(material, node);
    }

    fn add_sun(&mut self) {
        let rotation = turn(DVec3::new(-1.0, -0.5, 0.0).normalize(), 60.0);
        self.light(json!({"type": "directional", "intensity": 2}), json!({"rotation": rotation}));
    }
}

fn pbr([red, green, blue]: [f64; 3], metallic: f64, roughness: f64) -> Value {
    let colour = [red, green, blue, 1.0];
    json!({"pbrMetallicRoughness": {"baseColorFactor": colour, "metallicFactor": metallic, "roughnessFactor": roughness}})
}

fn with(mut material: Value, key: &str, value: Value) -> Value {
    material[key] = value;
    material
}

/// Two balls on a checked floor.
fn pair(left: Value, right: Value) -> Gltf {
    let mut gltf = Gltf::new();
    gltf.add_ball(left, json!({"translation": [-1.1, 0.01, 0]}));
    gltf.add_ball(right, json!({"translation": [1.1, 0.01, 0]}));
    gltf.add_floor(8);
    gltf
}

fn sunlit(mut gltf: Gltf) -> Gltf {
    gltf.add_sun();
    gltf
}

/// Every map of the core material, over checks that are finer than a pixel.
fn textures() -> Gltf {
    let mut gltf = Gltf::new();
    let mut material = with(pbr([1.0; 3], 1.0, 1.0), "emissiveFactor", json!([1, 0.5, 0.1]));
    let mut colour = gltf.pattern(32, |x, y| [(x * 8) as u8, 200, (y * 8) as u8, 255]);
    colour["extensions"] = json!({"KHR_texture_transform": {"scale": [3, 2], "offset": [0.25, 0]}});
    material["pbrMetallicRoughness"]["baseColorTexture"] = colour;
    material["pbrMetallicRoughness"]["metallicRoughnessTexture"] =
        gltf.pattern(32, |x, y| [0, (60 + y * 5) as u8, if x % 8 < 4 { 255 } else { 0 }, 255]);
    material["normalTexture"] =
        gltf.pattern(32, |x, y| [(80 + x % 4 * 32) as u8, (80 + y % 4 * 32) as u8, 230, 255]);
    material["occlusionTexture"] = gltf.pattern(32, |_, y| [if y % 8 < 2 { 60 } else { 255 }, 0, 0, 255]);
    material["emissiveTexture"] = gltf.pattern(32, |_, y| if y == 12 { WHITE } else { BLACK });
    gltf.add_ball(material, json!({"translation": [0, 0.4, 0], "scale": [1.4, 1.4, 1.4]}));
    gltf.add_floor(128);
    sunlit(gltf)
}

/// Metals above dielectrics, from smooth to rough.
fn roughness() -> Gltf {
    let mut gltf = Gltf::new();
    for (x, roughness) in [(-2.1, 0.1), (0.0, 0.45), (2.1, 1.0)] {
        gltf.add_ball(pbr([0.9, 0.6, 0.3], 1.0, roughness), json!({"translation": [x, 1.05, 0]}));
        let specular = json!({"specularFactor": 0.8, "specularColorFactor": [1, 0.8, 0.6]});
        let extensions = json!({"KHR_materials_ior": {"ior": 1.8}, "KHR_materials_specular": specular});
        let plastic = with(pbr([0.1, 0.3, 0.7], 0.0, roughness), "extensions", extensions);
        gltf.add_ball(plastic, json!({"translation": [x, -1.05, 0]}));
    }
    sunlit(gltf)
}

/// On a lit square and on an unlit one.
fn vertex_colours() -> Gltf {
    let mut gltf = Gltf::square(pbr([1.0; 3], 0.0, 0.6));
    gltf.add_square(unlit([1.0, 0.8, 0.8, 1.0]), json!({"translation": [2.1, 0, 0]}));
    let colours = gltf.floats(&[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0; 3]]);
    for mesh in 0..2 {
        gltf.json["meshes"][mesh]["primitives"][0]["attributes"]["COLOR_0"] = colours.into();
    }
    gltf
}

fn card(colour: [f64; 3], alpha: f64, mode: &str) -> Value {
    let mut material =
        with(with(pbr(colour, 0.0, 0.7), "alphaMode", mode.into()), "doubleSided", true.into());
    material["pbrMetallicRoughness"]["baseColorFactor"][3] = alpha.into();
    material
}

/// Two lattices, one behind the other.
fn alpha_mask() -> Gltf {
    let mut gltf = Gltf::new();
    let mut material = card([0.8, 0.3, 0.1], 1.0, "MASK");
    material["pbrMetallicRoughness"]["baseColorTexture"] =
        gltf.pattern(32, |x, y| [255, 255, 255, if x % 8 < 3 || y % 8 < 3 { 255 } else { 0 }]);
    gltf.add_square(material, json!({"translation": [0, 0, 0.8]}));
    gltf.root(json!({"mesh": 0, "translation": [-0.6, 0, -0.4], "rotation": turn(DVec3::Y, 200.0)}));
    gltf.add_floor(2);
    sunlit(gltf)
}

/// Three cards, of which two cross.
fn alpha_blend() -> Gltf {
    let mut gltf = Gltf::new();
    gltf.add_square(card([0.9, 0.1, 0.1], 0.5, "BLEND"), json!({}));
    gltf.add_square(card([0.1, 0.9, 0.1], 0.3, "BLEND"), json!({"rotation": turn(DVec3::Y, 70.0)}));
    gltf.add_square(card([0.1, 0.1, 0.9], 0.7, "BLEND"), json!({"translation": [-1, 0, -1.2]}));
    gltf.add_floor(8);
    sunlit(gltf)
}

fn volume() -> Value {
    let volume = json!({"thicknessFactor": 2, "attenuationDistance": 2, "attenuationColor": [0.9, 0.6, 0.3]});
    json!({"KHR_materials_volume": volume})
}

/// A smooth ball and a rough one.
fn glass(mut extensions: Value) -> Gltf {
    extensions["KHR_materials_transmission"] = json!({"transmissionFactor": 1});
    let ball = |roughness| with(pbr([0.8, 1.0, 0.9], 0.0, roughness), "extensions", extensions.clone());
    sunlit(pair(ball(0.0), ball(0.3)))
}

fn frosted_glass() -> Gltf {
    let mut gltf = glass(volume());
    gltf.json["materials"][0]["pbrMetallicRoughness"]["roughnessFactor"] = 0.3.into();
    gltf
}

fn clear_coat() -> Gltf {
    let coated = |base, roughness: f64| {
        let coat = json!({"clearcoatFactor": 1, "clearcoatRoughnessFactor": roughness});
        with(base, "extensions", json!({"KHR_materials_clearcoat": coat}))
    };
    sunlit(pair(coated(pbr([0.6, 0.05, 0.05], 0.0, 0.8), 0.0), coated(pbr([0.1, 0.5, 0.2], 1.0, 0.5), 0.2)))
}

fn sheen() -> Gltf {
    let cloth = |roughness: f64| {
        let sheen = json!({"sheenColorFactor": [1, 0.6, 0.8], "sheenRoughnessFactor": roughness});
        with(pbr([0.15, 0.02, 0.1], 0.0, 0.9), "extensions", json!({"KHR_materials_sheen": sheen}))
    };
    sunlit(pair(cloth(0.3), cloth(0.8)))
}

/// A smooth metal ball and a flat mirror, which reflect each other.
fn mirror() -> Gltf {
    let mut gltf = pair(pbr([0.95, 0.8, 0.5], 1.0, 0.0), pbr([0.8, 0.1, 0.1], 0.0, 0.5));
    gltf.add_square(pbr([0.9; 3], 1.0, 0.0), json!({"translation": [0, 0.3, -1.5], "scale": [2.4, 1.3, 1]}));
    gltf
}

fn emissive() -> Gltf {
    let strength = json!({"KHR_materials_emissive_strength": {"emissiveStrength": 4}});
    let lamp = with(with(matte(0.1), "emissiveFactor", json!([1, 0.6, 0.2])), "extensions", strength);
    let mut gltf = pair(lamp, pbr([0.8; 3], 0.0, 0.4));
    gltf.light(json!({"type": "directional", "intensity": 0.2}), json!({}));
    gltf
}

fn punctual_lights() -> Gltf {
    let mut gltf = sunlit(pair(pbr([0.8; 3], 0.0, 0.4), pbr([0.9; 3], 1.0, 0.5)));
    let point = json!({"type": "point", "intensity": 12, "color": [1, 0.3, 0.2], "range": 6});
    gltf.light(point, json!({"translation": [-2, 1.5, 1.8]}));
    let cone = json!({"innerConeAngle": 0.3, "outerConeAngle": 0.45});
    let spot = json!({"type": "spot", "intensity": 40, "color": [0.2, 1, 0.4], "spot": cone});
    gltf.light(spot, json!({"translation": [1.2, 3, 0.7], "rotation": turn(DVec3::X, -90.0)}));
    gltf
}

/// A ball's vertices as points, beside a loop of lines and a solid ball.
fn points_and_lines() -> Gltf {
    let mut gltf = Gltf::new();
    gltf.add_ball(pbr([0.9, 0.4, 0.1], 0.0, 1.0), json!({"translation": [-1.2, 0, 0]}));
    *gltf.primitive() = json!({"mode": 0, "attributes": {"POSITION": 0}, "material": 0});
    let corners = gltf.floats(&CORNERS);
    let material = gltf.add("materials", unlit([0.1, 0.3, 0.9, 1.0]));
    let lines = json!({"mode": 2, "attributes": {"POSITION": corners}, "material": material});
    let mesh = gltf.add("meshes", json!({"primitives": [lines]}));
    gltf.root(json!({"mesh": mesh, "translation": [1.2, 0, 0]}));
    gltf.add_ball(matte(0.6), json!({"translation": [1.2, 0, 0], "scale": [0.6, 0.6, 0.6]}));
    gltf
}

/// One mesh three times: as it is, squashed, and mirrored.
fn instances() -> Gltf {
    let mut gltf = Gltf::new();
    gltf.add_ball(pbr([0.8, 0.4, 0.2], 0.0, 0.5), json!({}));
    gltf.root(json!({"mesh": 0, "translation": [1.9, -0.6, 0], "scale": [0.8, 0.4, 1.2]}));
    gltf.root(json!({"mesh": 0, "translation": [-1.3, -0.5, 1], "scale": [-0.5, 0.5, 0.5]}));
    gltf
}

/// A blue sky with one white patch, over brown earth.
fn panorama() -> Environment {
    let texel = |index: u32| match (index % 16, index / 16) {
        (3..=4, 1..=2) => WHITE,
        (column, ..4) => [40 + 4 * column as u8, 110, 200, 255],
        _ => [90, 60, 30, 255],
    };
    let file = encode(16, &(0..128).map(texel).collect::<Vec<_>>(), image::ImageFormat::Png);
    Environment::from_file("sky.png", &file).unwrap()
}
