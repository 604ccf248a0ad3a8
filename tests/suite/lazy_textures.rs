//! A texture that is decoded on demand, in its own channels, gives the pixels of one that was given whole.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, RgbaImage};
use rushlight::{Engine, Material, Mesh, Object, Pass, Renderer, Scene, Settings, Texture};
use serde_json::json;

use crate::support::gltf::{Gltf, front, unlit};
use crate::support::pixels::pixels;
use crate::support::{assert_mentions, draw, sized};

fn square_with(texture: Texture) -> Scene {
    let corners = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
    let (mut mesh, mut material) = (Mesh::new(corners, [[0, 1, 2], [0, 2, 3]]), Material::default());
    (mesh.uvs, material.texture) = (vec![[-0.5, 1.5], [1.5, 1.5], [1.5, -0.5], [-0.5, -0.5]], Some(texture));
    let mut scene = Scene::new();
    let node = scene.add(Object::from(&Scene::from_meshes(&[mesh]).unwrap())).unwrap();
    scene.set_material(node, &material).unwrap();
    scene
}

#[test]
fn every_layout_gives_the_same_pixels_from_its_file_at_every_distance() {
    let (folder, mut dice) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
    let noise = DynamicImage::from(RgbaImage::from_fn(75, 41, |_, _| dice.u32(..).to_le_bytes().into()));
    let layouts: [DynamicImage; 6] = [
        noise.to_luma8().into(),
        noise.to_luma_alpha8().into(),
        noise.to_rgb8().into(),
        noise.to_luma16().into(),
        noise.to_rgb16().into(),
        noise,
    ];
    for image in layouts {
        let (path, rgba) = (folder.path().join("noise.png"), image.to_rgba8());
        image.save(&path).unwrap();
        let [lazy, whole] = [Texture::open(&path), Texture::from_rgba(75, 41, &rgba)].map(Result::unwrap);
        assert_eq!(lazy.to_rgba8(), *rgba);
        let (scenes, mut renderer) = ([lazy, whole].map(square_with), Renderer::new());
        for zoom in [0.2, 1.0, 8.0] {
            let settings = sized(48, 48).zoom(zoom);
            let [lazy, whole] =
                scenes.each_ref().map(|scene| pixels(&renderer.render(scene, &settings).unwrap()));
            assert!(lazy == whole, "{:?} at {zoom}", image.color());
        }
    }
}

#[test]
fn damage_that_only_decoding_finds_is_a_warning_of_the_passes_that_read_the_texture() {
    let mut file = Vec::new();
    RgbaImage::from_fn(64, 64, |x, y| [x as u8, (x * y) as u8, 0, 255].into())
        .write_to(&mut Cursor::new(&mut file), ImageFormat::WebP)
        .unwrap();
    file[30..].fill(0xFF);
    let mut gltf = Gltf::new();
    let view = gltf.view(&file);
    let image = gltf.add("images", json!({ "bufferView": view }));
    let (texture, mut material) =
        (gltf.add("textures", json!({ "source": image })), unlit([0.5, 0.2, 0.1, 1.0]));
    let plain = Gltf::square(material.clone()).scene();
    material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": texture });
    gltf.add_square(material, json!({}));

    let (scene, settings): (_, Settings) = (gltf.scene(), front(Engine::Raster));
    assert_eq!(draw(&scene, &settings.clone().pass(Pass::Depth)).report().warnings, []);
    let picture = draw(&scene, &settings);
    assert_mentions(picture.report().warnings.last().unwrap(), &["image 0", "is left out"]);
    assert_eq!(pixels(&picture), pixels(&draw(&plain, &settings)));
}
