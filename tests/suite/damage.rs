//! Damaged and hostile files give a picture or an error, and failed writes lose nothing.

use std::panic::catch_unwind;

use image::ImageFormat;
use rushlight::{Engine, Picture, PictureFormat, Scene};
use serde_json::json;

use crate::support::gltf::*;
use crate::support::{assert_mentions, draw, open_first, sized, try_scene};

const WORDS: [&str; 14] =
    ["0", "-1", "1e-40", "1e12", "1e39", "nan", "4294967295", "65536", "0.000001", "2", "\n", "[", "\"", "/"];

/// Changes a few bytes, numbers or stretches.
fn damaged(original: &[u8], dice: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..dice.usize(1..4) {
        let at = dice.usize(..=bytes.len());
        let digits = at + bytes[at..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
        let number = digits
            ..digits
                + bytes[digits..].iter().take_while(|&&byte| byte.is_ascii_digit() || byte == b'.').count();
        let stretch = at..bytes.len().min(at + dice.usize(1..24));
        let (place, new) = match dice.u8(..8) {
            0 => (stretch, Vec::new()),
            1 => (at..at, bytes[stretch].to_vec()),
            2 | 3 => (at..bytes.len().min(at + 1), vec![dice.u8(..)]),
            _ => (number, WORDS[dice.usize(..WORDS.len())].into()),
        };
        bytes.splice(place, new);
    }
    bytes
}

/// `RUSHLIGHT_ROUNDS` asks for more than the usual few.
fn assert_survives(name: &str, original: &[u8], read: impl Fn(&[u8]) + std::panic::RefUnwindSafe) {
    let rounds = std::env::var("RUSHLIGHT_ROUNDS").map_or(150, |rounds| rounds.parse().unwrap());
    for seed in 0..rounds {
        let bytes = damaged(original, &mut fastrand::Rng::with_seed(seed));
        assert!(
            catch_unwind(|| read(&bytes)).is_ok(),
            "{name} with the seed {seed}: {}",
            bytes.escape_ascii()
        );
    }
}

/// The first file is opened, and each in turn is damaged.
fn assert_scene_survives(files: &[(&str, &[u8])]) {
    Scene::from_files(files[0].0, files.iter().copied()).unwrap();
    for &(name, original) in files {
        assert_survives(name, original, |bytes| {
            let files = files.iter().map(|&file| if file.0 == name { (name, bytes) } else { file });
            draw_if_it_opens(&files.collect::<Vec<_>>(), bytes.len());
        });
    }
}

fn draw_if_it_opens(files: &[(&str, &[u8])], choice_of_engine: usize) {
    let Ok(scene) = open_first(files) else { return };
    let engine = [Engine::Raster, Engine::Whitted, Engine::Path][choice_of_engine % 3];
    if let Ok(picture) = rushlight::render(&scene, &sized(8, 6).samples(2).frame(7).engine(engine)) {
        assert!(picture.to_linear().iter().all(|value| value.is_finite()));
    }
}

#[test]
fn damaged_scenes_never_panic() {
    for text in [
        "MAXDEPTH 4; CAMERA; LOC 0 -9 2; FOV 40; LIGHT; LOC 2 -4 5; SIZE 1; HALF 50; MATERIAL; NAME a; REFRACT 0.5; IOR 1.5; REFLECT 0.2;
         PRIMITIVE; TYPE cone; ANGLE 20; LIMIT 2; MATERIAL a; PRIMITIVE; TYPE box; SIZE 1 2 3; ROTATE 1 2 3; PRIMITIVE; TYPE plane; NORMAL 0 0 1",
        "RENDER 80 60; STAGE; RAYS 0; OCCLUDER; LOC 30 30; RADIUS 5; HEIGHT 9; OCCLUDER; POINTS 1 1 50 9 9 20 5 9;
         LIGHT; LOC 10 40 30; SIZE 3; FALLOFF 1 2 3; DIR 1 0; ANGLE 50; RADIUS 90",
        "STARFIELD; COUNT 50; SPEED 2; RADIUS 1 3; STREAK 1",
        include_str!("../files/every-statement.rt"),
    ] {
        assert_scene_survives(&[("scene", text.replace(';', "\n").as_bytes())]);
    }
}

#[test]
fn damaged_models_never_panic() {
    let obj = b"mtllib m.mtl\nusemtl a\nv 0 0 0\nv 2 0 0\nv 1 1 1\nv 2 2 0\nv 0 2 0\nvt 0 1\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1 4/1/1 -1/1/1\nl 1 2\np 3";
    assert_scene_survives(&[
        ("m.obj", obj),
        ("m.mtl", b"newmtl a\nKd 1 0.5 0\nNs 20\nd 0.5\nNi 1.5\nKe 1 1 1\nPr 0.3"),
    ]);
    assert_scene_survives(&[("m.stl", b"solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid")]);
    let corners: &[u8] = bytemuck::cast_slice(&CORNERS);
    assert_scene_survives(&[("m.stl", &[&[0; 80][..], &[1, 0, 0, 0], corners, &[0; 2]].concat())]);
    let header = "element vertex 4\nproperty float x\nproperty float y\nproperty float z\nelement face 1\nproperty list uchar uchar vertex_indices\nend_header\n";
    assert_scene_survives(&[(
        "m.ply",
        format!("ply\nformat ascii 1.0\n{header}0 0 0\n1 0 0\n1 1 0\n0 1 1\n4 0 1 2 3\n").as_bytes(),
    )]);
    assert_scene_survives(&[(
        "m.ply",
        &[b"ply\nformat binary_little_endian 1.0\n", header.as_bytes(), corners, &[4, 0, 1, 2, 3]].concat(),
    )]);
}

#[test]
fn damaged_off_and_strips_never_panic() {
    assert_scene_survives(&[(
        "m.off",
        b"CNOFF\n3 2 0\n0 0 0 0 0 1 9 9 9\n1 0 0 0 0 1 9 9 9\n0 1 0 0 0 1 9 9 9\n3 0 1 2 1 0 0\n2 0 1",
    )]);
    let header = "element vertex 4\nproperty float x\nproperty float y\nproperty float z\nproperty float rgb\nelement tristrips 1\nproperty list int int vertex_indices";
    let strips = format!(
        "ply\nformat ascii 1.0\n{header}\nend_header\n0 0 0 7\n1 0 0 7\n1 1 0 7\n0 1 1 9\n8 0 1 2 3 -1 2 1 0\n"
    );
    assert_scene_survives(&[("m.ply", strips.as_bytes())]);
    assert_scene_survives(&[
        ("m.obj", b"mtllib m.mtl\nusemtl a\nv 0 0 0\nv 2 0 0\nv 0 2 0\nvt 0 0\nvt 3 0\nvt 0 2\nf 1/1 2/2 3/3\nf 3/1 2/2 1/3"),
        ("m.mtl", b"newmtl a\nmap_Kd <UDIM>.ppm"),
        ("1001.ppm", b"P3 1 1 255 9 9 9 "),
    ]);
}

#[test]
fn damaged_scans_never_panic() {
    for entry in std::fs::read_dir("tests/files/scans").unwrap().map(Result::unwrap) {
        assert_scene_survives(&[(
            entry.file_name().to_str().unwrap(),
            &std::fs::read(entry.path()).unwrap(),
        )]);
    }
    // Damage to a packed file seldom gets past its checksums.
    let mut sog = zip::ZipArchive::new(std::fs::File::open("tests/files/scans/ring.sog").unwrap()).unwrap();
    let whole = |mut file: Box<dyn std::io::Read + '_>| {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).unwrap();
        bytes
    };
    let names = [
        "meta.json",
        "means_l.webp",
        "means_u.webp",
        "quats.webp",
        "scales.webp",
        "sh0.webp",
        "shN_centroids.webp",
        "shN_labels.webp",
    ];
    let contents = names.map(|name| whole(Box::new(sog.by_name(name).unwrap())));
    assert_scene_survives(&names.into_iter().zip(contents.iter().map(Vec::as_slice)).collect::<Vec<_>>());
    let spz = whole(Box::new(flate2::read::GzDecoder::new(
        std::fs::File::open("tests/files/scans/ring-3.spz").unwrap(),
    )));
    assert_scene_survives(&[("m.spz", &spz)]);
    assert_scene_survives(&[("m.splat", &[0x3F; 96])]);
    assert_scene_survives(&[("m.pts", b"2\n1 2 3 40 255 0 0\n4 5 6 50 0 255 0\n")]);
    assert_scene_survives(&[("m.csv", b"x;y;z;\"heat\";nx;ny;nz\n1,5;2;3;4;0;0;1\n4;5;6;7;1;0;0\n")]);
    assert_scene_survives(&[(
        "m.pcd",
        b"FIELDS x y z rgb\nSIZE 4 4 4 4\nCOUNT 1 1 1 1\nPOINTS 2\nDATA ascii\n1 2 3 4\n5 6 7 8",
    )]);
}

#[test]
fn damaged_archives_and_3mf_never_panic() {
    use crate::three_mf::{MODEL, archive};

    assert_scene_survives(&[("m.zip", &crate::archives::zipped_card())]);
    assert_scene_survives(&[(
        "m.obj.gz",
        &crate::support::archives::gzip(b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"),
    )]);
    // Damage to a whole archive seldom gets past its checksums.
    let filaments: (_, &[u8]) = ("Metadata/Slic3r_PE.config", b"; filament_colour = #111111;#00FF00");
    for attributes in ["pid='5' p1='0'", "pid='6' p1='0'", "pid='9' p1='0'", "paint_color='484830C843'"] {
        let model = MODEL.replace("v3=\"2\" ", &format!("v3='2' {attributes}"));
        assert_survives("m.3mf", model.as_bytes(), |bytes| {
            draw_if_it_opens(&[("m.3mf", &archive(bytes, &[filaments]))], bytes.len())
        });
    }
}

#[cfg(feature = "fbx")]
#[test]
fn damaged_fbx_never_panics() {
    assert_scene_survives(&[("m.fbx", crate::fbx::ARM.as_bytes())]);
    assert_scene_survives(&[("m.fbx", crate::fbx::CUBE)]);
}

#[test]
fn damaged_gltf_never_panics() {
    let gltf = with_three_clips();
    assert_scene_survives(&[
        ("model.gltf", &gltf.text()),
        ("model.bin", &gltf.bin),
        ("picture0.png", &gltf.files[0].1),
    ]);
    assert_scene_survives(&[("m.glb", include_bytes!("../files/dome-draco.glb"))]);
    assert_scene_survives(&[("m.glb", include_bytes!("../files/dome-meshopt-filtered.glb"))]);
}

#[test]
fn damaged_ktx2_never_panics() {
    for (file, ..) in crate::ktx2::FILES {
        assert_survives("ramps.ktx2", file, |bytes| {
            let scene = crate::ktx2::square_of(bytes).try_scene().unwrap();
            assert_eq!(draw(&scene, &sized(4, 4)).width(), 4);
        });
    }
}

#[test]
fn damaged_pictures_never_panic() {
    let scene = Scene::open("demo:cube").unwrap();
    let [whole, part] = [sized(9, 7), sized(9, 7).region(0, 0, 9, 7)].map(|settings| draw(&scene, &settings));
    let files = ["a.png", "a.jpg", "a.ppm", "a.bmp", "a.exr", "a.npy", "a.webp"].map(|name| (name, &whole));
    for (name, picture) in files.into_iter().chain([("b.png", &part), ("b.exr", &part)]) {
        assert_survives(name, &picture.encode(PictureFormat::from_path(name).unwrap()).unwrap(), |bytes| {
            let pictures = Vec::from_iter(Picture::from_file(name, bytes));
            assert!(
                Picture::merge(&pictures)
                    .iter()
                    .chain(&pictures)
                    .all(|picture| !picture.to_rgba8().is_empty())
            );
        });
    }
}

fn cloud(points: &[[f64; 3]]) -> Vec<u8> {
    let header = "property double x\nproperty double y\nproperty double z\nend_header\n";
    let header = format!("ply\nformat binary_little_endian 1.0\nelement vertex {}\n{header}", points.len());
    [header.as_bytes(), bytemuck::cast_slice(points)].concat()
}

#[test]
fn coordinates_too_large_for_f32_are_past_the_limit() {
    for far in [[1e300, 0.0, 0.0], [-1e308, 1e308, 1e39]] {
        let error = Scene::from_files("m.ply", [("m.ply", &cloud(&[[0.0, 1.0, 2.0], far])[..])]).unwrap_err();
        assert_mentions(error, &["m.ply", "limit", "coordinates"]);
    }
}

#[test]
fn what_fuzzing_found_is_refused_or_drawn() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/fuzzed")).unwrap() {
        let path = entry.unwrap().path();
        let Ok(scene) = Scene::open(&path) else { continue };
        for engine in [Engine::Raster, Engine::Whitted, Engine::Path] {
            let values = rushlight::render(&scene, &sized(8, 6).samples(1).engine(engine))
                .map(|picture| picture.to_linear());
            assert!(values.iter().flatten().all(|value| value.is_finite()), "{}", path.display());
        }
    }
}

#[test]
fn a_jpeg_that_holds_less_than_it_promises_is_refused() {
    let whole = draw(&Scene::open("demo:cube").unwrap(), &sized(64, 48)).encode(PictureFormat::Jpeg).unwrap();
    Picture::from_file("a.jpg", &[&whole[..], b"\xFF\xDAtrailer"].concat()).unwrap();
    let mut inflated = whole.clone();
    let size = whole.windows(2).position(|marker| marker == [0xFF, 0xC0]).unwrap() + 5;
    inflated[size..size + 4].copy_from_slice(&[15, 0, 15, 0]);
    for bytes in [&whole[..whole.len() - 50], &inflated] {
        assert_mentions(Picture::from_file("a.jpg", bytes).unwrap_err(), &["a.jpg", "cut short"]);
    }
}

#[test]
fn a_header_that_promises_too_much_is_refused_by_its_limit() {
    let error =
        try_scene("MATERIAL; NAME a; TEXTURE p.ppm", &[("p.ppm", "P6 16000 16000 255\n")]).unwrap_err();
    assert_mentions(error, &["p.ppm", "16000x16000", "limit"]);

    let mut gltf = Gltf::square(json!({}));
    let zeros = json!({"componentType": FLOAT, "type": "VEC3", "count": 5_000_000});
    let primitive = |accessor| json!({"attributes": {"POSITION": accessor}, "indices": 3});
    let shared = primitive(gltf.add("accessors", zeros.clone()));
    gltf.json["meshes"][0]["primitives"] = vec![shared; 5000].into();
    gltf.try_scene().expect("an accessor that is shared costs once");
    let apart: Vec<_> = (0..5000).map(|_| primitive(gltf.add("accessors", zeros.clone()))).collect();
    gltf.json["meshes"][0]["primitives"] = apart.into();
    assert_mentions(gltf.try_scene().unwrap_err(), &["model.gltf", "limit"]);

    let (mut gltf, mut large) = (Gltf::new(), encode(1, &[RED], ImageFormat::Bmp));
    large.splice(18..26, [4096_u32; 2].map(u32::to_le_bytes).concat());
    for number in 0..65 {
        gltf.texture(1, &[RED], json!({}));
        gltf.files[number].1.clone_from(&large);
        gltf.add_square(json!({"emissiveTexture": {"index": number}}), json!({}));
    }
    assert_mentions(gltf.try_scene().unwrap_err(), &["model.gltf", "images", "limit"]);
}

#[test]
#[cfg(all(feature = "commands", target_os = "linux"))]
fn a_write_that_fails_midway_or_a_closed_pipe_loses_nothing() {
    use std::process::{Command, Stdio};

    let folder = crate::support::folder::Folder::new();
    // A limit on a file's size stands for a full disk. Unless its signal is ignored, it kills the program in mid-write.
    for (trap, status) in [("trap '' XFSZ;", Some(1)), ("", None)] {
        for output in ["old.bmp", "old.apng --turntable 9"] {
            let name = output.split(' ').next().unwrap();
            folder.write(name, "kept");
            let script = format!(
                "{trap} ulimit -c 0; ulimit -f 1; exec \"$0\" render ball.rt --size 200x200 -o {output}"
            );
            let run = Command::new("sh")
                .args(["-c", &script, env!("CARGO_BIN_EXE_rushlight")])
                .current_dir(folder.path(""))
                .output();
            assert_eq!(run.unwrap().status.code(), status);
            assert_eq!(std::fs::read(folder.path(name)).unwrap(), b"kept");
        }
    }
    assert_eq!(folder.new_files().len(), 2);

    let mut child = folder
        .command("render ball.rt --frames 0..99999999 --raw -q")
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
#[cfg(all(feature = "commands", target_os = "linux"))]
fn a_read_only_folder_keeps_its_files() {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    let folder = crate::support::folder::Folder::new();
    folder.write("old.png", "kept");
    let shell = |script: &str| {
        let mut command = Command::new("sh");
        command.args(["-c", script, env!("CARGO_BIN_EXE_rushlight")]).current_dir(folder.path(""));
        command
    };
    assert!(shell("cp \"$0\" program && chmod a+rw old.png && chmod 555 .").status().unwrap().success());
    let mut render = shell("exec ./program render ball.rt -o old.png");
    // Permissions do not bind the superuser.
    if folder.path("").metadata().unwrap().uid() == 0 {
        render.uid(65_534);
    }
    let output = render.output().unwrap();
    shell("chmod 755 .").status().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_mentions(output.stderr.escape_ascii(), &["old.png", "cannot write", "denied"]);
    assert_eq!(std::fs::read(folder.path("old.png")).unwrap(), b"kept");
}

#[test]
fn damaged_tiled_maps_never_panic() {
    let map = br#"<map orientation="orthogonal" width="2" height="2" tilewidth="2" tileheight="2"><tileset firstgid="1" source="a.tsj"/>
        <layer width="2" height="2" name="walls" offsetx="1"><data encoding="csv">1,2,536870913,0</data></layer>
        <group opacity="0.5"><layer><data encoding="csv"><chunk x="-1" y="1" width="1" height="2">1,2</chunk></data></layer></group>
        <objectgroup name="walls"><object gid="1" x="1" y="2" width="3" height="3" rotation="9"/><object x="1" y="1"><polygon points="0,0 1,0 1,1"/></object>
        <object class="light" x="3" y="3" width="9"/></objectgroup><imagelayer repeatx="1"><image source="a.ppm"/></imagelayer></map>"#;
    let set = br#"{"image": "a.ppm", "tilewidth": 1, "tileheight": 1, "margin": 0, "spacing": 0, "tileoffset": {"x": 0, "y": 0},
        "tiles": [{"id": 0, "animation": [{"tileid": 1, "duration": 10}], "objectgroup": {"objects": [{"ellipse": true, "width": 1, "height": 1}]}}]}"#;
    let scene = b"STAGE\nZOOM 2\nROTATE 5\nOFFSET 1 2\nTILEMAP\nFILE a.tmx\nDEPTH 3\nSPRITE\nFILE a.ppm\nRECT 0 0 1 1\nFRAMES 2\nRATE 3\nLAYER 1\n\
        SHADOW outline\nGLOSS 1\nLIGHT\nSUN 30\nSIZE 2\nLAYERS 0 1\nLIGHT\nTEXTURE a.ppm\nRADIUS 9\nIGNORE 1\nRENDER 9 9";
    assert_scene_survives(&[("a.rt", scene), ("a.tmx", map), ("a.tsj", set), ("a.ppm", b"P2 2 1 255 9 99 ")]);
}
