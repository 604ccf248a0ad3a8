//! OBJ and MTL files.

use rushlight::{Pass, Ray, RayCaster, Result, Scene};

use crate::support::meshes::Mesh;
use crate::support::pixels::{assert_identical, pixels, places};
use crate::support::{assert_mentions, assert_near, draw, scene_with, sized};

/// Upright, and facing the default camera.
const SQUARE: &str = "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\n";

fn model(obj: &str) -> Result<Scene> {
    Scene::from_files("model.OBJ", [("model.OBJ", obj.as_bytes())])
}

#[test]
fn every_way_to_write_a_face_draws_the_same_square() {
    let picture = |faces: &str| {
        let obj = format!("{SQUARE}vt 0 0\nvn 0 -1 0\no square\ng all\ns off\n{faces}");
        draw(&scene_with("LIGHT; LOC 1 -3 2; HALF 3; OBJECT; FILE m.obj", &[("m.obj", &obj)]), &sized(21, 20))
    };
    let expected = picture("f 1 2 3\nf 1 3 4");
    for faces in [
        "f 1 2 3 4",
        "f -4 -3 -2 -1\nv 9 9 9",
        "f 1/1 2/1 3/1 4/1",
        "f 1//1 2//1 3//1 4//1 # flat",
        "f 1/1/1 2/-1/-1 -2/1/1 4/1/1\r\n",
    ] {
        assert_eq!(picture(faces).compare(&expected, 1.0).unwrap().pixels, 0, "{faces}");
    }
}

#[test]
fn a_concave_face_covers_its_outline_and_no_more() {
    let mut outline = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)];
    for turn in 0..16 {
        outline.rotate_left(1);
        if turn == 8 {
            outline.reverse();
        }
        let scene = model(&(outline.map(|(x, y)| format!("v {x} {y} {x}\n")).concat() + "f 1 2 3 4 5 6 7 8"))
            .unwrap();
        assert_eq!(scene.info().triangles, 6);
        assert_near(scene.info().area, 7.0 * 2_f64.sqrt(), 1e-6);
        let down = |(x, y)| Ray::new([f64::from(x) + 0.5, f64::from(y) + 0.5, 9.0], [0.0, 0.0, -1.0]);
        let mut blocked = [false; 9];
        let rays: Vec<Ray> = places(3, 3).map(down).collect();
        RayCaster::new(&scene, &sized(1, 1)).unwrap().any_hits(&rays, &mut blocked).unwrap();
        assert_eq!(blocked, [true, true, true, true, false, true, true, false, true]);
    }
}

#[test]
fn faces_take_their_mtl_colours_unless_the_object_has_a_material() {
    let obj = format!("mtllib paints.mtl\n{SQUARE}usemtl red\nf 1 2 4\nusemtl blue\nf 2 3 4");
    let files = [("m.obj", obj.as_str()), ("paints.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0.2 1")];
    let albedos = |text| pixels(&draw(&scene_with(text, &files), &sized(2, 1).fov(4.0).pass(Pass::Albedo)));
    assert_eq!(albedos("OBJECT; FILE m.obj"), [[255, 0, 0, 255], [0, 51, 255, 255]]);
    assert_eq!(
        albedos("OBJECT; FILE m.obj; MATERIAL m; MATERIAL; NAME m; DIFFUSE 00FF00"),
        [[0, 255, 0, 255]; 2]
    );
}

#[test]
fn a_missing_mtl_file_is_one_warning() {
    let scene = model(&format!("mtllib lost.mtl\n{SQUARE}usemtl red\nf 1 2 3")).unwrap();
    assert_eq!(scene.warnings().len(), 1);
    assert_mentions(&scene.warnings()[0], &["lost.mtl", "model.OBJ:1"]);
}

#[test]
fn a_bad_line_is_an_error_that_names_it() {
    for (line, cause) in [
        ("f 1 2 5", "no vertex 5"),
        ("f 0 1 2", "no vertex 0"),
        ("f 1 2 -5", "no vertex -5"),
        ("f 1 2 4294967297", "no vertex 4294967297"),
        ("f 1 2 x", "`x`"),
        ("v 1 2", "needs 3 numbers"),
        ("v 1 2 1e13", "too large"),
        ("v 1,2,3", "comma"),
    ] {
        assert_mentions(model(&format!("{SQUARE}{line}")).unwrap_err(), &["model.OBJ:5", cause]);
    }
    assert_mentions(model("# empty").unwrap_err(), &["nothing to draw"]);
}

#[test]
fn a_model_by_itself_is_framed_whole_wherever_it_lies() {
    let mask = |shift: f64| {
        draw(
            &model(&Mesh::cube().mapped(|point| point + shift).obj()).unwrap(),
            &sized(40, 40).pass(Pass::Mask),
        )
    };
    let covered: Vec<_> =
        places(40, 40).zip(mask(0.0).to_linear()).filter(|&(_, value)| value > 0.0).collect();
    assert!(covered.len() > 500);
    assert!(covered.iter().all(|((x, y), _)| (1..39).contains(x) && (1..39).contains(y)));
    assert_identical(&mask(5e6), &mask(0.0), "far from the origin");
}
