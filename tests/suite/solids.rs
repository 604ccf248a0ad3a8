//! What `info` says of closed meshes.

use glam::DVec3;
use rushlight::Scene;

use crate::support::meshes::Mesh;
use crate::support::{assert_near, open_first, scene_with};

fn solidity(scene: Scene) -> (bool, Option<f64>) {
    (scene.info().is_closed, scene.info().volume)
}

#[test]
fn a_mesh_has_a_volume_if_it_is_closed_and_wound_alike() {
    let of = |mesh: &Mesh| solidity(open_first(&[("m.obj", mesh.obj().as_bytes())]).unwrap());
    let mut brick = Mesh::cube().mapped(|point| point * DVec3::new(1.0, 2.0, 3.0) + 5e6);
    assert_eq!(of(&brick), (true, Some(48.0)));
    assert_near(of(&Mesh::ball(5)).1.unwrap(), 4.0 / 3.0 * std::f64::consts::PI, 0.02);
    brick.triangles[0].swap(0, 1);
    assert_eq!(of(&brick), (true, None));
    brick.triangles.pop();
    assert_eq!(of(&brick), (false, None));
}

#[test]
fn a_pyramid_has_a_third_of_its_box() {
    let pyramid = open_first(&[("m.off", include_bytes!("../files/pyramid.off"))]).unwrap();
    assert_near(pyramid.info().volume.unwrap(), 1.0 / 3.0, 1e-12);
}

#[test]
fn every_use_counts_mirrored_or_not() {
    let text = "OBJECT; FILE m.obj; OBJECT; FILE m.obj; SCALE -2 1 1; LOC 9 0 0";
    assert_eq!(solidity(scene_with(text, &[("m.obj", &Mesh::cube().obj())])), (true, Some(24.0)));
}
