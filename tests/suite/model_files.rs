//! STL, PLY and MTL files, and what a file may refer to.

use glam::{DVec3, Vec3};
use rushlight::{Pass, Result, Scene};

use crate::support::meshes::Mesh;
use crate::support::pixels::{centre, pixels};
use crate::support::{assert_mentions, assert_near, draw, sized, words};

fn open(name: &str, bytes: impl AsRef<[u8]>) -> Result<Scene> {
    Scene::from_files(name, [(name, bytes.as_ref())])
}

pub fn binary_stl(mesh: &Mesh) -> Vec<u8> {
    let record = |corners: [DVec3; 3]| {
        let numbers = [DVec3::ZERO].into_iter().chain(corners).flat_map(|corner| corner.as_vec3().to_array());
        numbers.flat_map(f32::to_le_bytes).chain([0, 0])
    };
    let header = format!("{:80}", "solid, yet binary")
        .into_bytes()
        .into_iter()
        .chain((mesh.triangles.len() as u32).to_le_bytes());
    header.chain(mesh.corners().flat_map(record)).collect()
}

pub fn ascii_stl(mesh: &Mesh) -> String {
    let facet = |corners: [DVec3; 3]| {
        let vertices = corners.map(|corner| format!("vertex {}\n", words(corner))).concat();
        format!("facet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\n")
    };
    format!("solid my vertex\n{}endsolid\n", mesh.corners().map(facet).collect::<String>())
}

/// A red cube, with a property that is of no use.
fn ply(format: &str) -> Vec<u8> {
    let (cube, mut body) = (Mesh::cube(), Vec::new());
    let mut put = |value: f64, mut bytes: Vec<u8>| {
        if format == "binary_big_endian" {
            bytes.reverse();
        }
        body.extend(if format == "ascii" { format!("{value} ").into_bytes() } else { bytes });
    };
    for point in &cube.points {
        put(-3.0, (-3_i16).to_le_bytes().into());
        point.to_array().into_iter().for_each(|at| put(at, at.to_le_bytes().into()));
        [200, 10, 0].into_iter().for_each(|byte: u8| put(byte.into(), vec![byte]));
    }
    for triangle in &cube.triangles {
        put(3.0, vec![3]);
        triangle.iter().for_each(|&index| put(index as f64, (index as i32).to_le_bytes().into()));
    }
    let properties =
        ["short heat", "double x", "double y", "double z", "uchar red", "uchar green", "uchar blue"]
            .map(|one| format!("property {one}\n"))
            .concat();
    let header = format!(
        "ply\nformat {format} 1.0\nelement vertex 8\n{properties}element face 12\nproperty list uchar int vertex_indices\nend_header\n"
    );
    [header.into_bytes(), body].concat()
}

#[test]
fn every_kind_of_stl_gives_the_same_picture_with_z_up() {
    let mesh = Mesh::cube().mapped(|point| point * DVec3::new(1.0, 2.0, 4.0));
    let expected = pixels(&draw(&open("m.obj", mesh.obj()).unwrap(), &sized(48, 48).up([0.0, 0.0, 1.0])));
    let notepad = format!("\u{FEFF}{}", ascii_stl(&mesh).to_uppercase().replace('\n', "\r\n\r\n"));
    for bytes in [
        binary_stl(&mesh),
        ascii_stl(&mesh).into(),
        notepad.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        assert!(pixels(&draw(&open("m.STL", bytes).unwrap(), &sized(48, 48))) == expected);
    }
}

#[test]
fn every_encoding_of_ply_gives_its_shape_and_colour() {
    for format in ["ascii", "binary_little_endian", "binary_big_endian"] {
        let scene = open("m.ply", ply(format)).unwrap();
        assert_eq!((scene.info().triangles, scene.info().area), (12, 24.0));
        assert_eq!(centre(&draw(&scene, &sized(9, 9).pass(Pass::Albedo))), [200, 10, 0, 255]);
    }
}

#[test]
fn damaged_files_are_errors_that_name_the_file_and_the_cause() {
    let (stl, text) = (binary_stl(&Mesh::cube()), String::from_utf8(ply("ascii")).unwrap());
    let inflated = [&stl[..80], &[255; 4], &stl[84..]].concat();
    for (name, bytes, cause) in [
        ("m.stl", &stl[..300], "cut short"),
        ("m.stl", &inflated, "4294967295 triangles"),
        ("m.stl", &ascii_stl(&Mesh::cube()).as_bytes()[..70], "cut short"),
        ("m.ply", &ply("binary_big_endian")[..400], "cut short"),
        ("m.ply", text.replace("vertex 8", "vertex 4000000000").as_bytes(), "counts more"),
        ("m.ply", text.replace("3 0 2 3", "3 0 2 8").as_bytes(), "index 8 is out of range"),
        ("m.ply", text.replace("-3 -1", "-3 -1,5,2").as_bytes(), "comma"),
        ("m.ply", text.replace("double x", "long x").as_bytes(), "long x"),
    ] {
        assert_mentions(open(name, bytes).unwrap_err(), &[name, cause]);
    }
}

#[test]
fn made_normals_are_round_on_a_ball_and_sharp_at_a_crease() {
    let normals = |mesh: Mesh| {
        // At the distance 5 this shows 16 pixels for each unit.
        let fov = 2.0 * 0.25_f64.atan().to_degrees();
        let settings = sized(40, 40).eye([0.0, -4.0, 3.0]).fov(fov).ortho(true).pass(Pass::Normal);
        draw(&open("m.stl", binary_stl(&mesh)).unwrap(), &settings)
            .to_linear()
            .chunks(3)
            .map(Vec3::from_slice)
            .collect::<Vec<_>>()
    };
    assert!(
        normals(Mesh::cube())
            .iter()
            .all(|normal| normal.length() < 0.5 || normal.abs().max_element() > 0.9999)
    );
    // Facets would be off by up to 0.1.
    for (x, normal) in normals(Mesh::ball(3))[20 * 40..][..34].iter().enumerate().skip(6) {
        assert!((normal.x - (x as f32 - 19.5) / 16.0).abs() < 0.04, "{normal} in column {x}");
    }
}

#[test]
fn obj_has_colours_lines_points_and_continued_lines() {
    let square = "v 0 0 0 0 1 0\nv 1 0 0 0 1 0\nv 1 1 0 0 1 0\nv 0 1 0 0 1 0\n";
    let green = |rest: &str| {
        let scene = open("m.obj", square.to_owned() + rest).unwrap();
        let picture =
            draw(&scene, &sized(200, 200).azimuth(0.0).elevation(0.0).samples(1).pass(Pass::Albedo));
        (pixels(&picture).iter().filter(|&&pixel| pixel == [0, 255, 0, 255]).count(), scene.info().points)
    };
    assert!(matches!(green("f 1 2 \\\r\n 3 4"), (33_500..35_000, 0)));
    assert!(matches!(green("l 1 2 3 4 1"), (740..1_500, 0)));
    assert!(matches!(green("p 1 3"), (18..=32, 2)));
    assert!(matches!(green(""), (36..=64, 4)));
}

fn plate(mtl: &str) -> Scene {
    let obj = "mtllib m.mtl\nusemtl A b\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4";
    let picture = format!("P3 2 2 255\n{}", "255 0 0  0 255 0  0 0 255  255 255 255\n");
    Scene::from_files(
        "m.obj",
        [
            ("m.obj", obj.as_bytes()),
            ("m.mtl", format!("newmtl a B\n{mtl}").as_bytes()),
            ("my map.ppm", picture.as_bytes()),
        ],
    )
    .unwrap()
}

#[test]
fn mtl_options_place_a_texture_and_d_and_tr_let_the_background_through() {
    let seen = |mtl: &str| {
        centre(&draw(
            &plate(mtl),
            &sized(9, 9).samples(1).azimuth(0.0).elevation(0.0).pass(Pass::Albedo).transparent(true),
        ))
    };
    assert_eq!(
        seen("Kd 0 0 0\nmap_Kd -s 0.1 0.1 1 -o 0.7 0.7 -blendu off C:\\art\\MY MAP.ppm"),
        [0, 255, 0, 255]
    );
    assert_eq!(seen("map_Kd -clamp on -o -3 -3 my map.ppm"), [0, 0, 255, 255]);
    assert_eq!([seen("Kd 1 0 0\nd 0.4"), seen("KD 1 0 0\nTr 0.6")], [[255, 0, 0, 102]; 2]);
    assert_mentions(&plate("map_Kd gone.png").warnings()[0], &["m.mtl:2", "gone.png", "cannot find"]);
}

#[test]
fn the_physical_keys_of_mtl_make_a_metal_that_mirrors_its_own_colour() {
    let light = draw(&plate("Kd 1 0 0\nPm 1\nPr 0"), &sized(1, 1).azimuth(0.0).elevation(0.0)).to_linear();
    assert!(light[0] > 0.1);
    assert_near(light[1].into(), 0.0, 1e-3);
}

#[cfg(unix)]
#[test]
fn a_root_confines_references_through_paths_and_links() {
    let folder = tempfile::tempdir().unwrap();
    let (root, secret) = (folder.path().join("root"), folder.path().join("secret.obj"));
    std::fs::create_dir(&root).unwrap();
    [&secret, &root.join("own.obj")]
        .into_iter()
        .for_each(|path| std::fs::write(path, Mesh::cube().obj()).unwrap());
    std::os::unix::fs::symlink(&secret, root.join("link.obj")).unwrap();
    let within = |name: &str| {
        std::fs::write(root.join("scene"), format!("OBJECT\nFILE {name}")).unwrap();
        Scene::open_within(root.join("scene"), &root)
    };
    assert_eq!(within("own.obj").unwrap().info().triangles, 12);
    for name in ["../secret.obj", "secret.obj", "link.obj", secret.to_str().unwrap()] {
        assert_mentions(within(name).unwrap_err(), &["outside the root"]);
    }
    std::fs::create_dir(folder.path().join("private")).unwrap();
    std::os::unix::fs::symlink("../gone.obj", root.join("dead.obj")).unwrap();
    for [there, absent] in [["../secret.obj", "../absent.obj"], ["link.obj", "dead.obj"]] {
        let message = |name| within(name).unwrap_err().to_string().replace(name, "NAME");
        assert_eq!(message(there), message(absent));
    }
    // A way through another folder would tell that it exists.
    std::fs::create_dir(root.join("deep")).unwrap();
    std::fs::rename(root.join("own.obj"), root.join("deep/own.obj")).unwrap();
    assert!(within("../root/deep/own.obj").is_ok() && within("../private/../root/deep/own.obj").is_err());

    std::os::unix::fs::symlink("..", root.join("up")).unwrap();
    for main in ["link.obj", "dead.obj", "up/secret.obj"] {
        assert_mentions(
            Scene::open_within(root.join(main), &root).unwrap_err(),
            &["missing, or outside the root"],
        );
    }
    Scene::open_within(&secret, &root).unwrap();
}

#[test]
fn files_that_were_named_on_windows_find_each_other() {
    let files = [
        (r"C:\models\card.obj", "mtllib paint/red.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"),
        (r"C:\models\paint\red.mtl", "newmtl red\nKd 1 0 0"),
    ];
    let scene = Scene::from_files(files[0].0, files.map(|(name, text)| (name, text.as_bytes()))).unwrap();
    assert_eq!((scene.warnings(), scene.files().len()), (&[][..], 2));
}
