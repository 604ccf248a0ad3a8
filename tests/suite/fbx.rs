//! FBX files.

use base64::Engine;
use image::ImageFormat;
use rushlight::{Pass, Ray, RayCaster, Scene};

use crate::support::gltf::{BLUE, GREEN, RED, encode};
use crate::support::{albedo_at, assert_mentions, assert_near, draw, open_first, sized};

pub const ARM: &str = include_str!("../files/arm.fbx");
pub const CUBE: &[u8] = include_bytes!("../files/cube.fbx");
const CORNERS: [[f64; 2]; 2] = [[0.5, 1.5], [1.5, 0.5]];

fn picture() -> Vec<u8> {
    encode(2, &[GREEN, RED, RED, BLUE], ImageFormat::Png)
}

fn open(text: &str) -> Scene {
    open_first(&[("model/arm.fbx", text.as_bytes()), ("textures/map.png", &picture())]).unwrap()
}

#[test]
fn a_file_keeps_its_tree_axes_unit_and_camera() {
    let (scene, cube) = (open(ARM), open_first(&[("cube.FBX", CUBE)]).unwrap().info());
    let info = scene.info();
    assert_eq!(
        (info.bounds, info.unit.map(|metres| metres as f32), scene.warnings()),
        (Some(([0.0; 3], [2.0, 2.0, 0.0])), Some(0.0254), &[][..])
    );
    let nodes: Vec<_> =
        info.nodes.iter().map(|node| (node.name.as_deref().unwrap(), node.triangles)).collect();
    assert_eq!(
        (nodes, info.materials),
        (vec![("Plate", 2), ("Bone", 0), ("Above", 0)], vec!["Paint".to_owned()])
    );
    assert_near(info.cameras[0].fov.unwrap(), 40.0, 1e-9);
    assert_near(draw(&scene, &sized(1, 1).camera(0).pass(Pass::Depth)).to_linear()[0].into(), 9.0, 1e-5);
    assert_eq!(draw(&scene, &sized(1, 1).elevation(90.0).pass(Pass::Normal)).to_linear(), [0.0, 0.0, 1.0]);
    assert_eq!((cube.triangles, cube.volume), (12, Some(8.0)));
}

#[test]
fn textures_lie_beside_the_file_or_in_it() {
    let content = base64::engine::general_purpose::STANDARD.encode(picture());
    let embedded = ARM.replace("\t\tFilename:", &format!("\t\tContent: , \"{content}\"\n\t\tFilename:"));
    for scene in [open(ARM), open_first(&[("arm.fbx", embedded.as_bytes())]).unwrap()] {
        assert_eq!(
            (CORNERS.map(|place| albedo_at(&scene, place)), scene.warnings()),
            ([GREEN, BLUE], &[][..])
        );
    }
    let repeated = open(&ARM.replace("\"A\",1,1,1", "\"A\",3,3,1"));
    assert_eq!(CORNERS.map(|place| albedo_at(&repeated, place)), [BLUE, GREEN]);

    let alone =
        open_first(&[("arm.fbx", ARM.replace("\"A\",0,0,0", "\"A\",0.6,0.6,0.6").as_bytes())]).unwrap();
    assert_eq!(albedo_at(&alone, CORNERS[0]), [255, 0, 0, 102]);
    assert_mentions(&alone.warnings()[0], &["arm.fbx", "map.png", "cannot find"]);
}

#[test]
fn a_clip_moves_bones_and_blend_shapes_over_its_own_stretch_of_the_curves() {
    let scene = open(ARM);
    assert_eq!(scene.clips().collect::<Vec<_>>(), [("Lift", 2.0)]);
    // After a second the curve is at 25: the bone has lifted the right edge so far, and the shape counts a quarter.
    let caster = RayCaster::new(&scene, &sized(1, 1).fps(1.0).frame(1)).unwrap();
    let (rays, mut hits) = (
        [[1.0, 0.5], [0.01, 3.45], [0.01, 3.55]].map(|[x, y]| Ray::new([x, y, 50.0], [0.0, 0.0, -1.0])),
        [None; 3],
    );
    caster.first_hits(&rays, &mut hits).unwrap();
    assert_near(hits[0].unwrap().distance(), 50.0 - 12.5, 1e-3);
    assert!(hits[1].is_some() && hits[2].is_none());
}

#[test]
fn normals_of_a_pose_are_turned_back_to_the_bind_pose() {
    // The bone stands the whole plate up, so that it faces -y.
    let standing = ARM.replace(
        "\"LimbNode\" {",
        "\"LimbNode\" {\nProperties70: {\nP: \"Lcl Rotation\", \"Lcl Rotation\", \"\", \"A\",90,0,0\n}",
    );
    let standing = standing
        .replace("*2 {\n\t\t\ta: 1,2\n", "*4 {\na: 0,1,2,3\n")
        .replace("*2 {\n\t\t\ta: 0.5,0.5", "*4 {\na: 1,1,1,1");
    for normal in ["0,0,1", "0,-1,0"] {
        let layer = format!(
            "LayerElementNormal: 0 {{\nMappingInformationType: \"AllSame\"\nNormals: *3 {{\na: {normal}\n}}\n}}\nLayerElementUV"
        );
        let picture = draw(
            &open(&standing.replace("LayerElementUV", &layer)),
            &sized(1, 1).azimuth(0.0).pass(Pass::Normal),
        );
        assert_near(picture.to_linear()[1].into(), -1.0, 1e-5);
    }
}

#[test]
fn damaged_files_name_the_cause() {
    for (content, cause) in [(&CUBE[..CUBE.len() / 2], "cut short"), (b"", "not an FBX"), (b"v 0 0 0\n", "")]
    {
        assert_mentions(open_first(&[("m.fbx", content)]).unwrap_err(), &["m.fbx", cause]);
    }
    let scene = open(
        &ARM.replace("a: 0,0,0,2,0,0,", "a: 0,0,0,2,0,0,2,2,0,0,2,0,1.#IND,0,0,")
            .replace("*12", "*21")
            .replace("*4 {\n\t\t\ta: 0,1,2,-4", "*6 {\na: 0,1,-3,0,1,-5"),
    );
    assert_eq!(scene.info().triangles, 1);
    assert_mentions(scene.warnings().last().unwrap(), &["finite", "face 1 of \"Plate\""]);
}
