//! Small glTF files, and a fixed view of them.

use std::io::Cursor;

use glam::{DVec3, Mat4};
use image::{ImageFormat, RgbaImage};
use rushlight::{Engine, Environment, Pass, Picture, Result, Scene, Settings};
use serde_json::{Value, json};

use super::pixels::{centre, count_differing, pixel, pixels};
use super::{draw, sized};

pub const ENGINES: [Engine; 3] = [Engine::Raster, Engine::Whitted, Engine::Path];

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const YELLOW: [u8; 4] = [255, 255, 0, 255];
pub const WHITE: [u8; 4] = [255; 4];
pub const BLACK: [u8; 4] = [0, 0, 0, 255];
pub const QUARTERS: [[u8; 4]; 4] = [RED, GREEN, BLUE, YELLOW];

pub const BYTE: u32 = 5120;
pub const UNSIGNED_BYTE: u32 = 5121;
pub const SHORT: u32 = 5122;
pub const UNSIGNED_SHORT: u32 = 5123;
pub const UNSIGNED_INT: u32 = 5125;
pub const FLOAT: u32 = 5126;
pub const NEAREST: u32 = 9728;

/// A square that faces +Z, counter-clockwise from its bottom left corner.
pub const CORNERS: [[f32; 3]; 4] = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
/// Puts a picture upright on that square.
pub const UPRIGHT: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];

/// `model.gltf`, its buffer `model.bin` and its pictures. Methods that add something return its index.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub bin: Vec<u8>,
    pub files: Vec<(String, Vec<u8>)>,
}

impl Gltf {
    pub fn new() -> Self {
        let json = json!({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]});
        Self { json, bin: Vec::new(), files: Vec::new() }
    }

    /// The square, as node 0, mesh 0 and material 0. Accessors 0 to 3 are its positions, normals,
    /// texture coordinates and indices.
    pub fn square(material: Value) -> Self {
        let mut gltf = Self::new();
        gltf.add_square(material, json!({}));
        gltf
    }

    /// The square with the four [`QUARTERS`] on it.
    pub fn quartered() -> Self {
        let mut gltf = Self::square(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
        gltf.texture(2, &QUARTERS, json!({"magFilter": NEAREST, "minFilter": NEAREST}));
        gltf
    }

    pub fn add_square(&mut self, material: Value, mut node: Value) -> usize {
        let attributes = json!({
            "POSITION": self.floats(&CORNERS),
            "NORMAL": self.floats(&[[0.0, 0.0, 1.0]; 4]),
            "TEXCOORD_0": self.floats(&UPRIGHT),
        });
        let indices = self.accessor(&[0_u16, 1, 2, 0, 2, 3], UNSIGNED_SHORT, "SCALAR");
        let material = self.add("materials", material);
        let primitive = json!({"attributes": attributes, "indices": indices, "material": material});
        node["mesh"] = self.add("meshes", json!({"primitives": [primitive]})).into();
        self.root(node)
    }

    pub fn add(&mut self, list: &str, item: Value) -> usize {
        push(&mut self.json[list], item)
    }

    pub fn root(&mut self, node: Value) -> usize {
        let node = self.add("nodes", node);
        push(&mut self.json["scenes"][0]["nodes"], node.into());
        node
    }

    pub fn light(&mut self, light: Value, mut node: Value) {
        let light = push(&mut self.json["extensions"]["KHR_lights_punctual"]["lights"], light);
        node["extensions"] = json!({"KHR_lights_punctual": {"light": light}});
        self.root(node);
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bin.len(), "byteLength": bytes.len()});
        self.bin.extend(bytes);
        self.bin.resize(self.bin.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"uri": "model.bin", "byteLength": self.bin.len()}]);
        self.add("bufferViews", view)
    }

    /// An element that is longer than its type needs is padded, and so gets a stride.
    pub fn accessor<T: bytemuck::Pod>(&mut self, elements: &[T], component: u32, kind: &str) -> usize {
        let view = self.view(bytemuck::cast_slice(elements));
        if kind.starts_with("VEC") && component != FLOAT {
            self.json["bufferViews"][view]["byteStride"] = size_of::<T>().into();
        }
        let count = elements.len();
        self.add(
            "accessors",
            json!({"bufferView": view, "componentType": component, "type": kind, "count": count}),
        )
    }

    pub fn normalized<T: bytemuck::Pod>(&mut self, elements: &[T], component: u32, kind: &str) -> usize {
        let accessor = self.accessor(elements, component, kind);
        self.json["accessors"][accessor]["normalized"] = true.into();
        accessor
    }

    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize
    where
        [f32; N]: bytemuck::Pod,
    {
        let accessor = self.accessor(elements, FLOAT, &format!("VEC{N}"));
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let limits = (0..N).map(|axis| elements.iter().map(|element| element[axis]).reduce(pick));
            self.json["accessors"][accessor][key] = limits.collect();
        }
        accessor
    }

    pub fn texture(&mut self, width: u32, texels: &[[u8; 4]], sampler: Value) -> usize {
        let name = format!("picture{}.png", self.files.len());
        let source = self.add("images", json!({"uri": name}));
        self.files.push((name, encode(width, texels, ImageFormat::Png)));
        let sampler = self.add("samplers", sampler);
        self.add("textures", json!({"source": source, "sampler": sampler}))
    }

    /// A clip of one channel: a node, the name of its property, and an interpolation.
    pub fn animate(
        &mut self,
        name: &str,
        (node, path, how): (usize, &str, &str),
        times: &[f32],
        numbers: &[f32],
    ) {
        let [input, output] = [times, numbers].map(|list| self.accessor(list, FLOAT, "SCALAR"));
        if let Some(width) = [("translation", 3), ("scale", 3), ("rotation", 4)]
            .iter()
            .find(|known| known.0 == path)
            .map(|known| known.1)
        {
            self.json["accessors"][output]["type"] = format!("VEC{width}").into();
            self.json["accessors"][output]["count"] = (numbers.len() / width).into();
        }
        let channels = json!([{"sampler": 0, "target": {"node": node, "path": path}}]);
        let samplers = json!([{"input": input, "output": output, "interpolation": how}]);
        self.add("animations", json!({"name": name, "channels": channels, "samplers": samplers}));
    }

    /// The first primitive of the first mesh.
    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn set_attribute(&mut self, name: &str, accessor: usize) {
        self.primitive()["attributes"][name] = accessor.into();
    }

    /// The JSON, with every extension in it declared.
    pub fn text(&self) -> Vec<u8> {
        let (mut json, mut used) = (self.json.clone(), Vec::new());
        gather_extensions(&json, &mut used);
        used.extend(json["extensionsRequired"].as_array().into_iter().flatten().cloned());
        used.sort_by_key(Value::to_string);
        used.dedup();
        if !used.is_empty() {
            json["extensionsUsed"] = used.into();
        }
        serde_json::to_vec(&json).unwrap()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut packed = self.clone();
        for (image, (_, bytes)) in self.files.iter().enumerate() {
            packed.json["images"][image] = json!({"bufferView": packed.view(bytes), "mimeType": "image/png"});
        }
        packed.json["buffers"] = json!([{"byteLength": packed.bin.len()}]);
        let mut text = packed.text();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let (bin, length) = (packed.bin.as_slice(), 28 + text.len() + packed.bin.len());
        [
            &b"glTF"[..],
            &word(2),
            &word(length),
            &word(text.len()),
            b"JSON",
            &text,
            &word(bin.len()),
            b"BIN\0",
            bin,
        ]
        .concat()
    }

    pub fn try_scene(&self) -> Result<Scene> {
        let text = self.text();
        let pictures = self.files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()));
        Scene::from_files(
            "model.gltf",
            pictures.chain([("model.gltf", &text[..]), ("model.bin", &self.bin[..])]),
        )
    }

    /// The scene, which must have no warnings.
    #[track_caller]
    pub fn scene(&self) -> Scene {
        let scene = self.try_scene().unwrap();
        assert_eq!(scene.warnings(), []);
        scene
    }
}

fn push(list: &mut Value, item: Value) -> usize {
    if list.is_null() {
        *list = json!([]);
    }
    let list = list.as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}

fn gather_extensions(value: &Value, names: &mut Vec<Value>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| gather_extensions(item, names)),
        Value::Object(members) => {
            names.extend(value["extensions"].as_object().into_iter().flatten().map(|(name, _)| json!(name)));
            members.values().for_each(|member| gather_extensions(member, names));
        }
        _ => {}
    }
}

pub fn encode(width: u32, texels: &[[u8; 4]], format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let picture = RgbaImage::from_raw(width, texels.len() as u32 / width, texels.concat()).unwrap();
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A square picture of one bit a pixel, whose file is tiny.
#[cfg(feature = "commands")]
pub fn grey_png(side: u32) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, side, side);
    encoder.set_depth(png::BitDepth::One);
    encoder.write_header().unwrap().write_image_data(&vec![0xF0; (side * side / 8) as usize]).unwrap();
    file
}

pub fn unlit(colour: [f64; 4]) -> Value {
    json!({"pbrMetallicRoughness": {"baseColorFactor": colour}, "extensions": {"KHR_materials_unlit": {}}})
}

/// A Lambertian surface.
pub fn matte(grey: f64) -> Value {
    json!({
        "pbrMetallicRoughness": {"baseColorFactor": [grey, grey, grey, 1], "metallicFactor": 0},
        "extensions": {"KHR_materials_specular": {"specularFactor": 0}},
    })
}

/// The quaternion of a turn about an axis.
pub fn turn(axis: DVec3, degrees: f64) -> [f64; 4] {
    glam::DQuat::from_axis_angle(axis, degrees.to_radians()).to_array()
}

/// Looks down the Z axis from 100 away, at 20 pixels a unit, with no light but the file's own.
pub fn front(engine: Engine) -> Settings {
    let camera = sized(81, 81).eye([0.0, 0.0, 100.0]).target([0.0; 3]).up([0.0, 1.0, 0.0]);
    let camera = camera.fov(2.0 * 0.02025_f64.atan().to_degrees());
    let samples = if engine == Engine::Path { 16 } else { 1 };
    camera.engine(engine).samples(samples).background([0; 3]).environment(Environment::none())
}

/// Narrows the view from the [`front`] to a speck around a place on the plane z = 0, with many samples.
fn speck(settings: Settings, [x, y]: [f64; 2]) -> Settings {
    settings.target([x, y, 0.0]).fov(0.002).size(5, 5).samples(1024)
}

/// The bytes at the centre of the view from the [`front`].
pub fn centre_bytes(scene: &Scene, engine: Engine, options: impl Fn(Settings) -> Settings) -> [u8; 4] {
    let settings = options(front(engine));
    let is_noisy = engine == Engine::Path;
    centre(&draw(
        scene,
        &if is_noisy { speck(settings, [0.0; 2]).size(1, 1).samples(65_536) } else { settings },
    ))
}

/// One channel of a measurement. Only the path tracer has noise, which is four standard errors of the value.
#[derive(Clone, Copy, Debug)]
pub struct Measured {
    pub value: f64,
    pub noise: f64,
}

/// The floats at a place on the plane z = 0, seen from the [`front`].
#[track_caller]
pub fn measure(
    scene: &Scene,
    engine: Engine,
    [x, y]: [f64; 2],
    options: impl Fn(Settings) -> Settings,
) -> Vec<Measured> {
    let settings = options(front(engine));
    if engine != Engine::Path {
        let exact = |value| Measured { value, noise: 0.0 };
        return linear_at(&draw(scene, &settings), x, y).into_iter().map(exact).collect();
    }
    // Each pixel of the speck is an independent estimate of the same light.
    let picture = draw(scene, &speck(settings, [x, y]));
    let (floats, channels) = (picture.to_linear(), picture.channels());
    let channel = |channel: usize| {
        let estimates: Vec<f64> = floats[channel..].iter().step_by(channels).map(|&at| at.into()).collect();
        let count = estimates.len() as f64;
        let value = estimates.iter().sum::<f64>() / count;
        let variance =
            estimates.iter().map(|estimate| (estimate - value).powi(2)).sum::<f64>() / (count - 1.0);
        Measured { value, noise: 4.0 * (variance / count).sqrt() }
    };
    let measured: Vec<_> = (0..channels).map(channel).collect();
    assert!(measured.iter().all(|at| at.noise < 0.02 * at.value.abs().max(1.0)), "too noisy: {measured:?}");
    measured
}

fn place(x: f64, y: f64) -> (u32, u32) {
    ((40.0 + 20.0 * x).round() as u32, (40.0 - 20.0 * y).round() as u32)
}

/// The floats of a picture from the [`front`], at a place on the plane z = 0.
pub fn linear_at(picture: &Picture, x: f64, y: f64) -> Vec<f64> {
    let ((column, row), channels) = (place(x, y), picture.channels());
    let start = (row * picture.width() + column) as usize * channels;
    picture.to_linear()[start..start + channels].iter().copied().map(f64::from).collect()
}

/// Checks the base colours at places (x, y), in each engine.
#[track_caller]
pub fn assert_albedo(scene: &Scene, expected: &[(f64, f64, [u8; 4])]) {
    for engine in ENGINES {
        let picture = draw(scene, &front(engine).pass(Pass::Albedo));
        for &(x, y, colour) in expected {
            let (column, row) = place(x, y);
            let found = pixel(&picture, column, row);
            let differing = count_differing(&[found], &[colour], 1);
            assert_eq!(differing, 0, "{found:?} is not {colour:?} at ({x}, {y}) in {engine:?}");
        }
    }
}

/// Checks the square's top left, top right, bottom left and bottom right quarters.
#[track_caller]
pub fn assert_quarters(scene: &Scene, [a, b, c, d]: [[u8; 4]; 4]) {
    assert_albedo(scene, &[(-0.5, 0.5, a), (0.5, 0.5, b), (-0.5, -0.5, c), (0.5, -0.5, d)]);
}

/// Checks the floats of a pass at a place, in each engine, to a part in a hundred beyond its noise.
#[track_caller]
pub fn assert_pass(scene: &Scene, pass: Pass, [x, y]: [f64; 2], expected: &[f64]) {
    let floor = if pass == Pass::Normal { 0.01 } else { 0.001 };
    for engine in ENGINES {
        let found = measure(scene, engine, [x, y], |settings| settings.pass(pass));
        let near =
            found.iter().zip(expected).all(|(a, b)| (a.value - b).abs() <= floor + 0.01 * b.abs() + a.noise);
        assert!(near, "{found:?} is not {expected:?} at ({x}, {y}) in {engine:?}");
    }
}

#[track_caller]
pub fn assert_light(scene: &Scene, place: [f64; 2], expected: [f64; 3]) {
    assert_pass(scene, Pass::Colour, place, &expected);
}

#[track_caller]
pub fn assert_bounds(scene: &Scene, least: [f64; 3], greatest: [f64; 3]) {
    let found = scene.info().bounds.unwrap();
    let near = |a: [f64; 3], b: [f64; 3]| DVec3::from(a).abs_diff_eq(b.into(), 1e-3);
    assert!(near(found.0, least) && near(found.1, greatest), "{found:?} is not {:?}", (least, greatest));
}

/// Checks that two scenes have the same base colours from the front, but for a few pixels at edges.
#[track_caller]
pub fn assert_alike(a: &Scene, b: &Scene, case: &str) {
    for engine in ENGINES {
        let [a, b] = [a, b].map(|scene| pixels(&draw(scene, &front(engine).pass(Pass::Albedo))));
        assert!(a.iter().filter(|&&pixel| pixel != BLACK).count() > 500, "{case} is empty in {engine:?}");
        let differing = count_differing(&a, &b, 4);
        assert!(differing <= 10, "{differing} pixels of {case} differ in {engine:?}");
    }
}

/// A square that can `Lean` by a skin and `Spread` by a morph, and one of no size that can `Grow`.
pub fn with_three_clips() -> Gltf {
    let mut gltf = Gltf::quartered();
    let (joints, weights) = (
        gltf.accessor(&[[0_u8; 4], [0; 4], [1; 4], [1; 4]], UNSIGNED_BYTE, "VEC4"),
        gltf.floats(&[[1.0, 0.0, 0.0, 0.0]; 4]),
    );
    gltf.set_attribute("JOINTS_0", joints);
    gltf.set_attribute("WEIGHTS_0", weights);
    let wider = gltf.floats(&[[-2.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0; 3], [0.0; 3]]);
    gltf.primitive()["targets"] = json!([{"POSITION": wider}]);
    let (bones, binds) = (
        [gltf.root(json!({})), gltf.root(json!({}))],
        gltf.accessor(&[Mat4::IDENTITY.to_cols_array(); 2], FLOAT, "MAT4"),
    );
    gltf.json["nodes"][0]["skin"] =
        gltf.add("skins", json!({"joints": bones, "inverseBindMatrices": binds})).into();
    let speck = gltf.add_square(json!({}), json!({"scale": [0, 0, 0], "translation": [-2, 2, 0]}));
    gltf.animate("Lean", (bones[1], "translation", "LINEAR"), &[0.0, 1.0], &[0.0, 0.0, 0.0, 4.0, 2.0, 0.0]);
    gltf.animate("Spread", (0, "weights", "LINEAR"), &[0.0, 1.0], &[0.0, 1.0]);
    gltf.animate("Grow", (speck, "scale", "LINEAR"), &[0.0, 1.0], &[0.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
    gltf
}
