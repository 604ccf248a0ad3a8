//! The program under limits of time and memory. A process of its own keeps other tests' memory out of the count.

use std::fs;

use serde_json::json;

use crate::support::assert_mentions;
use crate::support::folder::{BALL, Folder, text};
use crate::support::gltf::{Gltf, grey_png, matte};

const MIRROR_ROOM: &str =
    "MAXDEPTH 1000\nSUPER 65536\nLIGHT\nMATERIAL\nNAME m\nREFLECT 1\nPRIMITIVE\nRADIUS 50\nMATERIAL m";

/// So many squares in a row, each with a texture of its own.
fn gallery(count: usize, side: u32) -> Vec<u8> {
    let mut gltf = Gltf::new();
    let view = gltf.view(&grey_png(side));
    for place in 0..count {
        let image = gltf.add("images", json!({ "bufferView": view }));
        let (texture, mut material) = (gltf.add("textures", json!({ "source": image })), matte(1.0));
        material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": texture });
        gltf.add_square(material, json!({ "translation": [2 * place, 0, 0] }));
    }
    gltf.glb()
}

fn cloud(count: usize) -> Vec<u8> {
    let properties = "property float x\nproperty float y\nproperty float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue";
    let header =
        format!("ply\nformat binary_little_endian 1.0\nelement vertex {count}\n{properties}\nend_header\n");
    let (mut dice, mut file) = (fastrand::Rng::with_seed(1), header.into_bytes());
    for _ in 0..count {
        file.extend([dice.f32(), dice.f32(), dice.f32()].map(f32::to_le_bytes).as_flattened());
        file.extend([dice.u8(..), 0, 0]);
    }
    file
}

#[test]
fn textures_points_and_large_pictures_take_little_memory() {
    let folder = Folder::new();
    fs::write(folder.path("gallery.glb"), gallery(8, 4096)).unwrap();
    fs::write(folder.path("cloud.ply"), cloud(1_000_000)).unwrap();
    folder.run("render gallery.glb --size 64x64 --threads 2 --max-memory 30MiB", 0);
    folder.run("render gallery.glb --size 64x64 --pass depth --max-memory 10MiB", 0);
    folder.run("info gallery.glb --max-memory 5MiB", 0);
    folder.run("render cloud.ply --size 64x64 --threads 2 --max-memory 40MB", 0);
    folder
        .run("render ball.rt --engine raster --samples 1 --size 3000x3000 --threads 2 --max-memory 100MB", 0);
}

#[test]
fn whatever_needs_more_memory_is_an_error_that_names_the_input() {
    let folder = Folder::new();
    fs::write(folder.path("wall.glb"), gallery(1, 8192)).unwrap();
    fs::write(folder.path("cloud.ply"), cloud(500_000)).unwrap();
    folder.write("fan.obj", &format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nf{}", " 1 2 3".repeat(400_000)));
    fs::write(folder.path("sky.png"), grey_png(2048)).unwrap();
    let holes: Vec<u8> = (0..1024 * 1024).flat_map(|at| [(at + at / 1024) as u8 % 2 * 255; 4]).collect();
    image::save_buffer(folder.path("net.png"), &holes, 1024, 1024, image::ColorType::Rgba8).unwrap();
    folder.write("fence.rt", "STAGE\nLIGHT\nSPRITE\nFILE net.png\nSHADOW outline");
    folder.write(
        "thicket.rt",
        &format!("STAGE\nLIGHT\nLOC 9 1\nOCCLUDER\nTYPE line\nPOINTS{}", " 1 3 2 4".repeat(150_000)),
    );
    folder.write("crowd.rt", &"PRIMITIVE\n".repeat(100_000));
    folder.write("stars.rt", "STARFIELD\nCOUNT 2000000\nRADIUS 100 100\n");
    for (input, flags, purpose) in [
        ("ball.rt", "--size 9000x9000", "the picture"),
        ("ball.rt", "--size 1000x1000 --engine path", "the path tracer's sums"),
        ("wall.glb", "--size 64x64 --zoom 500", "a texture"),
        ("cloud.ply", "--engine whitted", "BVH"),
        ("sky.png", "ball.rt --environment", "pixels"),
        ("fence.rt", "", "outline"),
        ("thicket.rt", "", "the shadows"),
        ("fan.obj", "", "a mesh"),
        ("crowd.rt", "", "the scene"),
        ("stars.rt", "--size 4000x1000", "the stars"),
    ] {
        let said = text(&folder.run(&format!("render {flags} {input} --max-memory 40MiB"), 1).stderr);
        assert_mentions(said, &[input, "not enough memory", purpose, "limit of 40.0 MiB"]);
    }
    assert_eq!(
        folder.new_files().iter().filter(|name| name.ends_with(".png")).collect::<Vec<_>>(),
        ["net.png", "sky.png"]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_batch_goes_on_past_inputs_that_are_too_large_or_too_slow() {
    let folder = Folder::new();
    folder.write("a-poster.rt", &BALL.replace("24 16", "16000 16000"));
    folder.write("a-room.rt", MIRROR_ROOM);
    let call = "render a-poster.rt a-room.rt ball.rt typo.rt --timeout 2 --threads 2";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!("ulimit -v 900000; exec \"$0\" {call}"), env!("CARGO_BIN_EXE_rushlight")]);
    let output = shell.current_dir(folder.0.path()).output().unwrap();
    let causes =
        ["a-poster.rt: there is not enough memory", "a-room.rt: it takes longer", "2 of 4 inputs failed"];
    assert_mentions(text(&output.stderr), &causes);
    assert_eq!((output.status.code(), folder.new_files().len()), (Some(1), 2));
}

#[cfg(target_os = "linux")]
#[test]
fn many_threads_do_not_use_up_the_address_space() {
    let folder = Folder::new();
    fs::write(folder.path("gallery.glb"), gallery(2, 4096)).unwrap();
    let call = "ulimit -v 900000; exec \"$0\" render gallery.glb --size 2000x2000 --samples 1 --threads 64";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", call, env!("CARGO_BIN_EXE_rushlight")]).current_dir(folder.0.path());
    assert!(shell.status().unwrap().success());
}

#[test]
fn a_face_that_could_outlast_a_timeout_is_refused_only_under_one() {
    let folder = Folder::new();
    let teeth: String = (0..20_000).map(|x| format!("v {x} {} 0\n", 1 + x % 2)).collect();
    let face: String = (1..=20_002).map(|corner| format!(" {corner}")).collect();
    folder.write("saw.obj", &format!("{teeth}v 20000 0 0\nv 0 0 0\nf{face}"));
    let said = text(&folder.run("info saw.obj --timeout 600", 1).stderr);
    assert_mentions(said, &["saw.obj", "concave face of more than 16384 corners"]);
    assert_mentions(text(&folder.run("info saw.obj", 0).stdout), &["20000"]);
}

#[test]
fn inputs_that_fit_only_one_at_a_time_are_all_drawn() {
    let folder = Folder::new();
    for name in ["a.rt", "b.rt"] {
        folder.write(name, &BALL.replace("24 16", "3000 3000"));
    }
    folder.run("render a.rt b.rt --engine raster --samples 1 --threads 2 --max-memory 110MB", 0);
    assert_eq!(folder.new_files().len(), 2);
}

#[test]
fn a_limit_that_a_file_breaks_is_its_fault_and_one_that_a_flag_breaks_is_the_call_s() {
    let folder = Folder::new();
    folder.write("rays.rt", &format!("STAGE\nRAYS 100000\n{}", "LIGHT\n".repeat(11)));
    folder.write("stars.rt", "RENDER 4000 4000\nSTARFIELD\nCOUNT 10000000\nRADIUS 1000 1000\n");
    let posts: String =
        (0..2100).map(|x| format!("OCCLUDER\nLOC {} 9\nRADIUS 0.1\nLIGHT\nRADIUS 9000\n", x / 2)).collect();
    folder.write("shadows.rt", &format!("STAGE\n{posts}"));
    for input in ["rays.rt", "stars.rt", "shadows.rt"] {
        assert_mentions(text(&folder.run(&format!("render {input}"), 1).stderr), &[input, "limit"]);
    }
    folder.run("render demo:rays --rays 100001", 2);
}

#[cfg(unix)]
#[test]
fn an_unreadable_subfolder_fails_by_itself() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    let folder = Folder::new();
    fs::create_dir_all(folder.path("in/ball")).unwrap();
    folder.write("in/ball.rt", BALL);
    // Another user may not be able to reach the program where it was built.
    fs::copy(env!("CARGO_BIN_EXE_rushlight"), folder.path("rushlight")).unwrap();
    let allow =
        |name, mode| fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
    allow("", 0o777);
    allow("in/ball", 0o000);
    let mut command = std::process::Command::new(folder.path("rushlight"));
    if folder.path("").metadata().unwrap().uid() == 0 {
        command.uid(65_534);
    }
    let output = command.args(["render", "in"]).current_dir(folder.0.path()).output().unwrap();
    allow("in/ball", 0o755);
    assert_mentions(text(&output.stderr), &["in/ball: cannot read it: Permission denied", "1 of 2"]);
    assert_eq!((output.status.code(), folder.pixels("ball.png").len()), (Some(1), 24 * 16));
}
