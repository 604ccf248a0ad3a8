//! Passes, labels and views around a model, from the command line.

use std::fs;

use glam::{DMat4, DVec3};
use rushlight::{Pass, Picture};
use serde_json::Value;

use crate::support::folder::{BALL, Folder, text};
use crate::support::meshes::Mesh;
use crate::support::pixels::{pixels, places};
use crate::support::{assert_mentions, assert_near, draw, scene, sized};

fn json(folder: &Folder, name: &str) -> Value {
    serde_json::from_slice(&fs::read(folder.path(name)).unwrap()).unwrap()
}

fn sixteen_bits(folder: &Folder, name: &str) -> Vec<u16> {
    image::open(folder.path(name)).unwrap().as_luma16().unwrap().to_vec()
}

#[test]
fn each_pass_has_its_file_and_depths_have_their_unit() {
    let folder = Folder::new();
    folder.run("render ball.rt --pass colour,depth,id --depth-unit 0.001 --labels -o {pass}.png", 0);
    assert_eq!(folder.pixels("colour.png"), pixels(&draw(&scene(BALL), &sized(24, 16))));
    let depths = draw(&scene(BALL), &sized(24, 16).pass(Pass::Depth)).to_linear();
    let ids = sixteen_bits(&folder, "id.png");
    for ((millimetres, metres), &id) in sixteen_bits(&folder, "depth.png").into_iter().zip(depths).zip(&ids) {
        assert_near(millimetres.into(), f64::from(metres) * 1000.0, 0.501);
        assert_eq!(id, u16::from(metres > 0.0));
    }
    let label = &json(&folder, "labels.json")["labels"][0];
    assert_eq!(label["pixels"], ids.iter().sum::<u16>());
    assert_eq!(label["visible_fraction"], 1.0);
}

#[test]
fn passes_share_an_exr_file_and_no_other() {
    let folder = Folder::new();
    assert_mentions(
        text(&folder.run("render ball.rt --pass colour,depth -o one.png", 2).stderr),
        &["{pass}"],
    );
    folder.run("render ball.rt --pass colour,depth,normal,id -o all.exr", 0);
    let image = exr::prelude::read_first_flat_layer_from_file(folder.path("all.exr")).unwrap();
    let channels = &image.layer_data.channel_data.list;
    let names = Vec::from_iter(channels.iter().map(|channel| channel.name.to_string()));
    assert_eq!(names, ["B", "G", "R", "Z", "id", "normal.X", "normal.Y", "normal.Z"]);
    let depths = draw(&scene(BALL), &sized(24, 16).pass(Pass::Depth)).to_linear();
    assert_eq!(Vec::from_iter(channels[3].sample_data.values_as_f32()), depths);
}

#[test]
fn the_transforms_take_every_depth_back_to_the_unit_box() {
    let folder = Folder::new();
    folder
        .write("brick.obj", &Mesh::cube().mapped(|point| point * DVec3::new(30.0, 10.0, 20.0) + 500.0).obj());
    folder.run("render brick.obj --sphere 12 --size 40x30 --pass depth -o set/{view}.npy", 0);
    let all = json(&folder, "set/transforms.json");
    let [fx, fy, cx, cy] = ["fl_x", "fl_y", "cx", "cy"].map(|key| all[key].as_f64().unwrap());
    let (frames, mut eyes) = (all["frames"].as_array().unwrap(), DVec3::ZERO);
    assert_eq!(frames.len(), 12);
    for frame in frames {
        let rows = serde_json::from_value(frame["transform_matrix"].clone()).unwrap();
        let to_scene = DMat4::from_cols_array_2d(&rows).transpose();
        let depths =
            Picture::open(folder.path("set").join(frame["file_path"].as_str().unwrap())).unwrap().to_linear();
        assert!(depths.iter().filter(|&&depth| depth > 0.0).count() > 40);
        for ((x, y), depth) in places(40, 30).zip(depths).filter(|(_, depth)| *depth > 0.0) {
            let ray = DVec3::new((f64::from(x) + 0.5 - cx) / fx, (cy - f64::from(y) - 0.5) / fy, -1.0);
            let point = to_scene.transform_point3(ray * f64::from(depth));
            // The model's y is now z.
            assert_near((point.abs() * DVec3::new(2.0, 3.0, 6.0)).max_element(), 1.0, 0.01);
        }
        eyes += to_scene.w_axis.truncate().normalize();
    }
    assert!(eyes.length() < 0.5);
}
