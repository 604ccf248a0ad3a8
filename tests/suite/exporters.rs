//! OBJ, STL, PLY and OFF files as exporters really write them.

use glam::DVec3;
use image::ImageFormat;
use rushlight::{Engine, Pass, Scene};

use crate::model_files::{ascii_stl, binary_stl};
use crate::support::gltf::{BLUE, GREEN, RED, encode};
use crate::support::meshes::Mesh;
use crate::support::pixels::{centre, count_differing, pixels};
use crate::support::{albedo_at, assert_mentions, assert_near, draw, open_first, sized};

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
const MIDDLE: [f64; 2] = [0.6, 0.3];
const ORANGE: [u8; 4] = [200, 100, 50, 255];

#[track_caller]
fn open(name: &str, content: impl AsRef<[u8]>) -> Scene {
    open_first(&[(name, content.as_ref())]).unwrap()
}

#[track_caller]
fn assert_warns_once(scene: &Scene, parts: &[&str]) {
    assert_eq!(scene.warnings().len(), 1, "{:?}", scene.warnings());
    assert_mentions(&scene.warnings()[0], parts);
}

/// A unit square's vertices, each followed by `extra`.
fn ply(properties: &str, extra: &str, (elements, records): (&str, &str)) -> String {
    let vertices = ["0 0 0", "1 0 0", "1 1 0", "0 1 0"].map(|place| format!("{place} {extra}\n")).concat();
    let header = format!("element vertex 4; float x; float y; float z{properties}\n{elements}")
        .replace(';', "\nproperty");
    format!("ply\nformat ascii 1.0\n{header}\nend_header\n{vertices}{records}")
}

const QUAD: (&str, &str) = ("element face 1; list uchar int vertex_indices", "4 0 1 2 3\n");

/// Two triangles in each text format, of which the second has this number in one corner.
fn with_number(number: &str) -> [(&'static str, String); 4] {
    let points = ["0 0 0", "1 0 0", "0 1 0", &format!("0 0 {number}")];
    let (lines, faces) = (points.join("\n"), "3 0 1 2\n3 0 1 3\n");
    let facet = |last: usize| {
        format!("facet\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex {}\nendloop\nendfacet\n", points[last])
    };
    let header = "element vertex 4; float x; float y; float z\nelement face 2; list uchar int vertex_indices"
        .replace(';', "\nproperty");
    [
        ("m.obj", format!("v {}\nf 1 2 3\nf 1 2 4\n", points.join("\nv "))),
        ("m.stl", format!("solid\n{}{}endsolid\n", facet(2), facet(3))),
        ("m.ply", format!("ply\nformat ascii 1.0\n{header}\nend_header\n{lines}\n{faces}")),
        ("m.off", format!("OFF\n4 2 0\n{lines}\n{faces}")),
    ]
}

#[test]
fn a_nan_in_any_spelling_costs_its_own_face_and_a_warning() {
    for spelling in ["nan", "-nan(ind)", "NaNQ", "1.#QNAN0", "-1.#IND00", "1,#INF", "inf", "-Infinity", "∞"]
    {
        for (name, text) in with_number(spelling) {
            let scene = open(name, text);
            assert_eq!(scene.info().bounds, Some(([0.0; 3], [1.0, 1.0, 0.0])), "{spelling} in {name}");
            assert_warns_once(&scene, &[name, "not a finite number"]);
        }
    }
    let mut stl = binary_stl(&Mesh::cube());
    stl[84 + 50 + 12..][..4].copy_from_slice(&f32::NAN.to_le_bytes());
    assert_eq!(open("m.stl", &stl).info().triangles, 11);
    assert_warns_once(&open("m.stl", stl), &["facet 1"]);
}

#[test]
fn decimal_commas_warn_and_padding_at_the_end_does_not() {
    for ((name, commas), (_, clean)) in with_number("1,5").into_iter().zip(with_number("1.5")) {
        let (scene, padded) = (open(name, commas), open(name, clean + "\0\0\r\n\x1A"));
        assert_eq!((scene.info(), padded.warnings()), (padded.info(), &[][..]), "{name}");
        assert_warns_once(&scene, &["comma"]);
    }
}

#[test]
fn obj_goes_without_the_coordinates_and_normals_that_it_lacks() {
    for (face, cause) in [("f 1/1 2/2 3/3", "texture coordinate"), ("f 1//0 2//0 3//0", "normal")] {
        let scene = open("m.obj", format!("{SQUARE}{face}"));
        assert_eq!(scene.info().triangles, 1);
        assert_warns_once(&scene, &[cause, "3 times", "line 5"]);
    }
}

#[test]
fn backward_faces_and_lost_normals_leave_a_ball_round() {
    let ball = Mesh::ball(3);
    let normals = |obj: String| pixels(&draw(&open("m.obj", obj), &sized(48, 48).pass(Pass::Normal)));
    let mut backward = ball.mapped(|point| point);
    backward.triangles.iter_mut().step_by(2).for_each(|corners| corners.swap(0, 1));
    assert_eq!(count_differing(&normals(backward.obj()), &normals(ball.obj()), 1), 0);
    let lose = |(number, line): (usize, &str)| {
        if line.starts_with("vn") && number % 3 == 0 { "vn nan 0 0\n".into() } else { format!("{line}\n") }
    };
    let lost = ball.smooth_obj().lines().enumerate().map(lose).collect();
    assert_eq!(count_differing(&normals(lost), &normals(ball.smooth_obj()), 4), 0);
}

#[test]
fn a_blade_keeps_its_edge() {
    let blade = open("m.obj", "v 0 0 0\nv 0 1 0\nv 1 0 0.1\nv 1 0 -0.1\nf 1 3 2\nf 1 2 4");
    let seen = sized(1, 1).eye([0.1, 0.3, 5.0]).target([0.1, 0.3, 0.0]).fov(0.01).pass(Pass::Normal);
    assert_near(draw(&blade, &seen).to_linear()[0].into(), -0.1 / 1.01_f64.sqrt(), 1e-4);
}

#[test]
fn of_twin_faces_the_one_turned_to_the_camera_shows() {
    let obj = format!("mtllib m.mtl\n{SQUARE}{SQUARE}usemtl front\nf 1 2 3\nusemtl back\nf 7 6 5\nf 1 3 4");
    let scene =
        open_first(&[("m.obj", obj.as_bytes()), ("m.mtl", b"newmtl front\nKd 1 0 0\nnewmtl back\nKd 0 0 1")])
            .unwrap();
    for engine in [Engine::Raster, Engine::Whitted] {
        let seen = |[x, y]: [f64; 2], z: f64| {
            let settings = sized(1, 1).eye([x, y, z]).target([x, y, 0.0]).fov(0.01).pass(Pass::Albedo);
            centre(&draw(&scene, &settings.engine(engine)))
        };
        assert_eq!([seen(MIDDLE, 5.0), seen(MIDDLE, -5.0)], [RED, BLUE]);
        assert_eq!(
            [seen([0.2, 0.8], 5.0), seen([0.2, 0.8], -5.0)],
            [BLUE, BLUE],
            "a lone face has two sides"
        );
    }
}

#[test]
fn colours_come_in_every_convention_and_give_way_to_the_colour_option() {
    let rgb = |kind: &str| ["red", "green", "blue"].map(|name| format!("; {kind} {name}")).concat();
    let packed = f32::from_bits(0x00C8_6432);
    let off_vertices = |extra: &str| SQUARE.replace("v ", "").replace('\n', &format!(" {extra}\n"));
    for (name, text) in [
        ("m.ply", ply(&rgb("float"), "200 100 50", QUAD)),
        ("m.ply", ply(&rgb("float"), "0.7843 0.3922 0.1961", QUAD)),
        ("m.ply", ply(&rgb("ushort"), "200 100 50", QUAD)),
        ("m.ply", ply(&rgb("ushort"), "51400 25700 12850", QUAD)),
        ("m.ply", ply("; uint rgba", "4291322930", QUAD)),
        ("m.ply", ply("; float rgb", &format!("{packed:e}"), QUAD)),
        ("m.obj", format!("{SQUARE}#MRGB ffc86432ffc86432\n#MRGB ffc86432ffc86432\nf 1 2 3 4")),
        ("m.off", format!("COFF 4 1 0\n{}4 0 1 2 3", off_vertices("200 100 50 255"))),
        ("m.off", format!("OFF4 1 0\n{}4 0 1 2 3 0.7843 0.3922 0.1961 1", off_vertices("# a corner"))),
        ("m.off", format!("stcnoff\n\n4 1\n{}4 0 1 2 3", off_vertices("0 0 1 200 100 50 255 0 0"))),
    ] {
        let scene = open(name, &text);
        assert_eq!((albedo_at(&scene, MIDDLE), scene.warnings()), (ORANGE, &[][..]), "{text}");
        assert_eq!(centre(&draw(&scene, &sized(9, 9).pass(Pass::Albedo).colour([0, 255, 0]))), GREEN);
    }
    let cloud = open("m.ply", ply(&rgb("float"), "200 100 50", ("", "")));
    assert!(pixels(&draw(&cloud, &sized(99, 99).samples(1).pass(Pass::Albedo))).contains(&ORANGE));
}

#[test]
fn stl_has_the_colours_of_viscam_and_of_magics() {
    let square = Mesh {
        points: vec![DVec3::ZERO, DVec3::X, DVec3::X + DVec3::Y, DVec3::Y],
        triangles: vec![[0, 1, 2], [0, 2, 3]],
    };
    let seen = |header: &[u8], words: [u16; 2]| {
        let mut stl = binary_stl(&square);
        stl[..header.len()].copy_from_slice(header);
        (0..2)
            .for_each(|facet| stl[84 + 50 * facet + 48..][..2].copy_from_slice(&words[facet].to_le_bytes()));
        [MIDDLE, [0.2, 0.8]].map(|place| albedo_at(&open("m.stl", &stl), place))
    };
    let (plain, magics) = (seen(b"", [0; 2])[0], b"COLOR=\xC8\x64\x32\xFF");
    assert_eq!(seen(b"", [0x2020; 2]), [plain; 2]);
    assert_eq!([seen(b"", [0xFC00, 0x801F]), seen(b"", [0x83E0, 0])], [[RED, BLUE], [GREEN, plain]]);
    assert_eq!([seen(magics, [0x001F, 0x8000]), seen(magics, [0; 2])], [[RED, ORANGE], [ORANGE; 2]]);
}

#[test]
fn stl_is_read_whole_whatever_it_counts() {
    let (whole, mut stl) = (binary_stl(&Mesh::cube()), binary_stl(&Mesh::cube()));
    for count in [0, 6] {
        stl[80] = count;
        assert_eq!(open("m.stl", &stl).info().triangles, 12);
        assert_warns_once(&open("m.stl", &stl), &["all 12"]);
    }
    assert_eq!(open("m.stl", [&whole[..], &[0; 100]].concat()).warnings(), []);
    let quad = ascii_stl(&Mesh::cube()).replacen("endloop", "vertex 0 0 0\nendloop", 1);
    assert_eq!(open("m.stl", quad).info().triangles, 13);
}

#[test]
fn ply_has_strips_edges_and_values_that_it_does_not_declare() {
    let strips = open(
        "m.ply",
        ply("", "", ("element tristrips 1; list int int vertex_indices", "11 0 1 3 2 -1 0 1 1 1 3 -1")),
    );
    assert_eq!((strips.info().triangles, strips.info().area), (2, 1.0));
    let edges = open("m.ply", ply("", "", ("element edge 2; int vertex1; int vertex2", "0 1\n1 2")));
    assert_eq!((edges.info().points, edges.info().bounds), (0, Some(([0.0; 3], [1.0, 1.0, 0.0]))));
    let extra = open("m.ply", ply("", "7 7", QUAD));
    assert_eq!(extra.info().area, 1.0);
    assert_warns_once(&extra, &["does not declare", "vertex 0"]);
    assert_warns_once(
        &open("m.ply", ply("", "", (QUAD.0, "3 0 1 2\n3 0 2 3\n"))),
        &["more than its header declares"],
    );
}

#[test]
fn each_face_of_a_ply_names_its_texture() {
    let faces = "comment TextureFile a.png\ncomment TextureFile b.png\nelement face 2; list uchar int vertex_indices; list uchar float texcoord; int texnumber";
    let text = ply("", "", (faces, "3 0 1 2 6 0 0 1 0 1 1 1\n3 0 2 3 6 0 0 1 1 0 1 0"));
    let [red, green] = [RED, GREEN].map(|colour| encode(1, &[colour], ImageFormat::Png));
    let scene = open_first(&[("m.ply", text.as_bytes()), ("a.png", &red), ("b.png", &green)]).unwrap();
    assert_eq!([MIDDLE, [0.2, 0.8]].map(|place| albedo_at(&scene, place)), [GREEN, RED]);
}

/// A strip from (0, 0) to (3, 1), whose texture coordinates are its positions.
fn strip(mtllib: &str, mtl: &str, pictures: &[(&str, &[u8])]) -> Scene {
    let corners = ["0 0", "3 0", "3 1", "0 1"].map(|at| format!("v {at} 0\nvt {at}\n")).concat();
    let (obj, mtl) =
        (format!("mtllib {mtllib}\nusemtl a\n{corners}f 1/1 2/2 3/3 4/4"), format!("newmtl a\n{mtl}"));
    open_first(&[&[("m.obj", obj.as_bytes()), ("m.mtl", mtl.as_bytes())], pictures].concat()).unwrap()
}

#[test]
fn udim_tiles_lie_side_by_side_even_within_a_face() {
    let (first, second) = (encode(2, &[RED, BLUE], ImageFormat::Png), encode(1, &[GREEN], ImageFormat::Png));
    let scene = strip("m.mtl", "map_Kd t.<UDIM>.png", &[("t.1001.png", &first), ("t.1002.png", &second)]);
    assert_eq!([0.1, 0.99, 1.01, 2.5].map(|x| albedo_at(&scene, [x, 0.4])), [RED, BLUE, GREEN, [255; 4]]);
    assert_near(scene.info().area, 3.0, 1e-6);
    assert_warns_once(&scene, &["UDIM tile 1003"]);
}

#[test]
fn textures_come_in_many_formats_and_alpha_of_nothing_is_opaque() {
    for format in [ImageFormat::Tiff, ImageFormat::Gif, ImageFormat::Qoi, ImageFormat::Ico, ImageFormat::Tga]
    {
        let name = format!("t.{}", format.extensions_str()[0]);
        let scene = strip("m.mtl", &format!("map_Kd {name}"), &[(&name, &encode(1, &[RED], format))]);
        assert_eq!((albedo_at(&scene, MIDDLE), scene.warnings()), (RED, &[][..]), "{name}");
    }
    let clear = encode(1, &[[255, 0, 0, 0]], ImageFormat::Tga);
    let seen = |keys: &str| {
        albedo_at(&strip("m.mtl", &format!("map_Kd t.tga\n{keys}"), &[("t.tga", &clear)]), MIDDLE)
    };
    assert_eq!([seen(""), seen("d 0,4")], [RED, [255, 0, 0, 102]]);
}

#[test]
fn a_missing_mtl_file_spares_the_others_and_a_namesake_stands_in() {
    for (mtllib, outcome) in [("gone.mtl m.mtl", "plain grey"), ("gone.mtl", "m.mtl is read in its place")] {
        let scene = strip(mtllib, "Kd 200 100 50", &[]);
        assert_eq!(albedo_at(&scene, MIDDLE), ORANGE);
        assert_warns_once(&scene, &["gone.mtl", outcome]);
    }
}

#[test]
fn stray_specks_are_left_out_of_the_frame_but_a_wide_floor_is_not() {
    let ball = Mesh::ball(3).obj();
    let mask = |obj: String| draw(&open("m.obj", obj), &sized(32, 32).pass(Pass::Mask));
    let with = |corners: [&str; 3]| mask(format!("{ball}\nv {}\nf -1 -2 -3", corners.join("\nv ")));
    let speck = with(["900 0 0", "900.01 0 0", "900 0.01 0"]);
    assert!(count_differing(&pixels(&speck), &pixels(&mask(ball.clone())), 0) < 20);
    assert_mentions(&speck.report().warnings[0], &["stray", "3"]);
    assert_eq!(with(["900 -1 0", "-900 -1 900", "-900 -1 -900"]).report().warnings, []);
    let points: String =
        ball.lines().filter(|line| line.starts_with('v')).map(|line| format!("{line}\n")).collect();
    assert_mentions(&mask(points + "v 100 0 0\nv 0 -1e5 0").report().warnings[0], &["stray", "2"]);
}

#[test]
fn damaged_off_files_name_the_cause() {
    for (text, cause) in [
        ("OFF\n3 1 0\n0 0 0\n1 0 0\n", "cut short"),
        ("OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 3", "index 3"),
        ("OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n4 0 1 2", "fewer corners"),
        ("OFF BINARY\n", "binary"),
        ("4OFF\n", "three dimensions"),
        ("hello", "not an OFF"),
    ] {
        assert_mentions(open_first(&[("m.off", text.as_bytes())]).unwrap_err(), &["m.off", cause]);
    }
}
