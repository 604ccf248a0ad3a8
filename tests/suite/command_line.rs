//! The `rushlight` program.

use std::fs;

use rushlight::{Demo, Pass, Scene};
use serde_json::json;

use crate::support::folder::{BALL, Folder, text};
use crate::support::meshes::Mesh;
use crate::support::pixels::pixels;
use crate::support::{assert_mentions, draw, scene, sized};

#[test]
fn render_writes_a_png_named_after_its_input() {
    let folder = Folder::new();
    let output = folder.run("render ball.rt --stats", 0);
    assert_eq!(text(&output.stdout), "");
    assert_mentions(text(&output.stderr), &["ball.png", "24x16", "rays"]);
    assert_eq!(folder.new_files(), ["ball.png"]);
    assert_eq!(folder.pixels("ball.png"), pixels(&draw(&scene(BALL), &sized(24, 16))));
}

#[test]
fn flags_mean_what_the_librarys_settings_mean() {
    let (folder, base) = (Folder::new(), || sized(20, 12));
    for (flags, settings) in [
        ("--samples 3 --seed 5 --aperture 0.5", base().samples(3).seed(5).aperture(0.5)),
        (
            "--eye -4,1,5 --target 0,-1,0 --up y --fov 60",
            base().eye([-4.0, 1.0, 5.0]).target([0.0, -1.0, 0.0]).up([0.0, 1.0, 0.0]).fov(60.0),
        ),
        ("--background 102030 --threads 3 --simd baseline", base().background([16, 32, 48])),
        ("--background transparent", base().transparent(true)),
        ("--pass normal", base().pass(Pass::Normal)),
        ("--eye 0,-1,0 --cull on", base().eye([0.0, -1.0, 0.0]).cull(true)),
    ] {
        folder.run(&format!("render ball.rt -o {{name}}-2.bmp --size 20x12 {flags}"), 0);
        assert_eq!(folder.pixels("ball-2.bmp"), pixels(&draw(&scene(BALL), &settings)), "{flags}");
    }
}

#[test]
fn a_dash_sends_the_png_and_nothing_else_to_standard_output() {
    let folder = Folder::new();
    let piped = folder.run("render typo.rt -o - --stats", 0).stdout;
    assert_eq!(folder.new_files(), [""; 0]);
    folder.run("render typo.rt", 0);
    assert_eq!(piped, fs::read(folder.path("typo.png")).unwrap());
}

#[test]
fn a_failure_exits_with_1_and_a_wrong_call_with_2_and_neither_leaves_a_file() {
    let folder = Folder::new();
    for (arguments, status, cause) in [
        ("render lost.rt", 1, "lost.rt"),
        ("render wrong.rt", 1, "wrong.rt:5"),
        ("render ball.rt -o lost/a.png", 1, "no folder lost"),
        ("render typo.rt --strict", 1, "RADUIS"),
        ("render ball.rt --strict --target 0,-20,0", 1, "nothing is in view"),
        ("info wrong.rt", 1, "`two`"),
        ("diff lost.png lost.png", 1, "lost.png"),
        ("", 2, "Usage"),
        ("render ball.rt --sise 4x4", 2, "--size"),
        ("render ball.rt --size 99999x99999", 2, "too large"),
        ("render ball.rt --samples 0", 2, "samples"),
        ("render ball.rt --up y", 2, "parallel"),
        ("render ball.rt -o a.txt", 2, "unknown picture format"),
        ("render ball.rt -o a.jpg --background transparent", 2, "transparency"),
    ] {
        assert_mentions(text(&folder.run(arguments, status).stderr), &[cause]);
        assert_eq!(folder.new_files(), [""; 0], "{arguments}");
    }
}

#[test]
fn a_warning_is_shown_unless_quiet() {
    let folder = Folder::new();
    assert_mentions(text(&folder.run("render typo.rt", 0).stderr), &["warning", "typo.rt:5", "`RADIUS`"]);
    assert_eq!(text(&folder.run("render typo.rt --quiet", 0).stderr), "");
    assert_eq!(text(&folder.run("render ball.rt --quiet --strict", 0).stderr), "");
}

#[test]
fn info_counts_and_measures_a_model() {
    let folder = Folder::new();
    folder.write("cube.obj", &(Mesh::cube().mapped(|point| point + 5e6).obj() + "curv 1 2\n"));
    let info: serde_json::Value =
        serde_json::from_slice(&folder.run("info cube.obj --json", 0).stdout).unwrap();
    assert_eq!([&info["triangles"], &info["points"], &info["area"]], [&json!(12), &json!(0), &json!(24.0)]);
    assert_eq!(info["bounds"], json!({ "min": ([4_999_999.0; 3]), "max": ([5_000_001.0; 3]) }));
    assert_mentions(&info["warnings"][0], &["cube.obj:22", "skipped"]);
    assert_mentions(text(&folder.run("info cube.obj", 0).stdout), &["triangles", "12", "5000001"]);
}

#[test]
fn diff_exits_with_1_past_its_tolerance() {
    let folder = Folder::new();
    for flags in [
        "a.png --background 101010",
        "a.ppm --background 101010",
        "b.png --background 101310",
        "c.png --size 4x4",
    ] {
        folder.run(&format!("render ball.rt -o {flags}"), 0);
    }
    assert_mentions(text(&folder.run("diff a.png a.ppm", 0).stdout), &["identical"]);
    folder.run("diff a.png b.png --tolerance 3", 0);
    let report = text(&folder.run("diff a.png b.png --tolerance 2 -o marks.png", 1).stdout);
    let background = folder.pixels("a.png").iter().filter(|&&pixel| pixel == [16, 16, 16, 255]).count();
    assert_mentions(report, &[&format!("{background} of 384"), "3/255"]);
    assert_eq!(folder.pixels("marks.png").iter().filter(|pixel| pixel[0] == 255).count(), background);
    assert_mentions(text(&folder.run("diff a.png c.png", 1).stdout), &["24x16", "4x4"]);
}

#[test]
fn saved_demos_draw_as_the_built_in_ones_and_edits_are_kept() {
    let folder = Folder::new();
    let list = text(&folder.run("demos", 0).stdout);
    folder.run("demos --save copy", 0);
    for demo in Demo::all() {
        let name = format!("demo:{}", demo.name());
        assert_mentions(&list, &[&name, demo.description()]);
        let [saved, built_in] = [folder.path(&format!("copy/{}.rt", demo.name())), name.into()]
            .map(|path| pixels(&draw(&Scene::open(path).unwrap(), &sized(24, 16).samples(1))));
        assert_eq!(saved, built_in);
    }
    folder.write("copy/gallery.rt", BALL);
    assert_mentions(text(&folder.run("demos --save copy", 0).stderr), &["gallery.rt", "kept"]);
    assert_eq!(fs::read_to_string(folder.path("copy/gallery.rt")).unwrap(), BALL);
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_the_old_picture_and_no_other_file() {
    use std::io::{BufRead, BufReader};

    let folder = Folder::new();
    folder.write("typo.png", "old");
    let mut command = folder.command("render typo.rt --size 512x512 --samples 65536 --threads 1");
    let mut child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    // The scene's warning shows that the program is listening for the signal.
    let mut messages = BufReader::new(child.stderr.take().unwrap());
    messages.read_line(&mut String::new()).unwrap();
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(folder.new_files(), ["typo.png"]);
    assert_eq!(fs::read_to_string(folder.path("typo.png")).unwrap(), "old");
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_a_path_traced_picture_under_another_name() {
    let folder = Folder::new();
    let mut command = folder.command("render typo.rt --engine path --size 64x64 --time 600 --threads 1");
    let mut child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    // The warning comes just before the render starts.
    std::io::Read::read_exact(child.stderr.as_mut().unwrap(), &mut [0]).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(500));
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(folder.new_files(), ["typo.partial.png"]);
    assert!(folder.pixels("typo.partial.png")[32 * 64 + 32][0] > 0);
}

#[test]
#[cfg(all(feature = "gpu", target_os = "linux"))]
fn without_a_driver_only_the_gpu_is_an_error() {
    let folder = Folder::new();
    let run = |arguments| {
        folder
            .command(arguments)
            .env("VK_DRIVER_FILES", "none")
            .env("VK_ICD_FILENAMES", "none")
            .output()
            .unwrap()
    };
    assert!(!String::from_utf8(run("devices").stdout).unwrap().contains("gpu"));
    let refused = run("render ball.rt --device gpu");
    assert_eq!((refused.status.code(), folder.new_files().len()), (Some(1), 0));
    assert_mentions(String::from_utf8(refused.stderr).unwrap(), &["there is no GPU"]);
    assert!(run("render ball.rt --device auto").status.success());
}
