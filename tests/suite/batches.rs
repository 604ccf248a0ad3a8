//! Many inputs, views, frames and parts from the command line.

use std::fs;

use rushlight::Scene;
use serde_json::json;

use crate::support::folder::{BALL, Folder, text};
use crate::support::gltf::Gltf;
use crate::support::pixels::pixels;
use crate::support::{assert_mentions, draw, scene, sized};

fn sorted_files(folder: &Folder) -> Vec<String> {
    let mut names = folder.new_files();
    names.sort();
    names
}

#[test]
fn a_bad_file_is_reported_and_the_rest_go_on() {
    let folder = Folder::new();
    fs::create_dir(folder.path("deep")).unwrap();
    folder.write("deep/ball.RT", BALL);
    folder.write("LICENSE", "not a scene");
    let output = folder.run("render . -o out/{name}.png", 1);
    assert_mentions(text(&output.stderr), &["two", "wrote 3 files", "1 of 4 inputs failed", "wrong.rt"]);
    assert_eq!(folder.pixels("out/deep/ball.png"), pixels(&draw(&scene(BALL), &sized(24, 16))));
    assert!(folder.path("out/typo.png").exists() && !folder.path("out/wrong.png").exists());
}

#[test]
fn outputs_that_would_collide_are_refused_before_anything_is_drawn() {
    let folder = Folder::new();
    for (arguments, hint) in [
        ("ball.rt typo.rt -o one.png", "{name}"),
        ("typo.rt ball.rt ./ball.rt", "different outputs"),
        ("ball.rt --frames 0..2 -o one.png", "{frame}"),
        ("ball.rt --views top,left -o one.png", "{view}"),
        ("ball.rt typo.rt -o -", "both write"),
    ] {
        assert_mentions(text(&folder.run(&format!("render {arguments}"), 2).stderr), &[hint]);
    }
    assert!(folder.new_files().is_empty());
}

#[test]
fn a_texture_is_never_written_over() {
    let folder = Folder::new();
    folder.run("render ball.rt -o skin.png", 0);
    let before = fs::read(folder.path("skin.png")).unwrap();
    folder.write(
        "skin.rt",
        &format!("MATERIAL\nNAME DEFAULT\nTEXTURE skin.png\n{}", BALL.replace("RENDER 24 16", "")),
    );
    assert_mentions(text(&folder.run("render skin.rt", 2).stderr), &["a file that the input uses"]);
    fs::rename(folder.path("skin.rt"), folder.path("wearer.rt")).unwrap();
    folder.write("skin.rt", BALL);
    assert_mentions(text(&folder.run("render skin.rt wearer.rt", 2).stderr), &["skin.png", "wearer.rt uses"]);
    assert_eq!(fs::read(folder.path("skin.png")).unwrap(), before);
}

#[test]
fn frames_and_views_are_numbered_and_resumed() {
    let folder = Folder::new();
    folder.write("cube-0003.png", "kept");
    folder.run("render demo:cube --size 20x16 --frames 2..4 --fps 5 --skip-existing", 0);
    folder.run("render ball.rt --views Top,-45:10", 0);
    let expected = ["ball--45_10.png", "ball-top.png", "cube-0002.png", "cube-0003.png", "cube-0004.png"];
    assert_eq!(sorted_files(&folder), expected);
    assert_eq!(fs::read(folder.path("cube-0003.png")).unwrap(), b"kept");
    let cube = Scene::open("demo:cube").unwrap();
    assert_eq!(folder.pixels("cube-0004.png"), pixels(&draw(&cube, &sized(20, 16).frame(4).fps(5.0))));
    let from_side = draw(&scene(BALL), &sized(24, 16).azimuth(-45.0).elevation(10.0));
    assert_eq!(folder.pixels("ball--45_10.png"), pixels(&from_side));
}

#[test]
fn raw_frames_follow_each_other_on_standard_output() {
    let output = Folder::new().run("render ball.rt --turntable 3 --raw", 0);
    let frame = |frame| draw(&scene(BALL), &sized(24, 16).turntable(3).frame(frame)).to_rgba8();
    assert!(output.stdout == [0, 1, 2].map(frame).concat());
    assert_mentions(text(&output.stderr), &["-s 24x16"]);
}

#[test]
fn a_numbered_output_takes_the_whole_clip() {
    let (folder, mut gltf) = (Folder::new(), Gltf::square(json!({})));
    gltf.animate("rise", (0, "translation", "LINEAR"), &[0.0, 1.5], &[0.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
    fs::write(folder.path("m.glb"), gltf.glb()).unwrap();
    folder.run("render m.glb --size 8x8 --fps 2 -o {frame}.png", 0);
    assert_eq!(sorted_files(&folder), ["0000.png", "0001.png", "0002.png", "m.glb"]);
    assert_mentions(text(&folder.run("info m.glb", 0).stdout), &["rise", "1.50 s"]);
}

#[test]
fn a_movie_that_fails_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("old.gif", "kept");
    folder.run("render ball.rt --turntable 4 --strict --eye 0,-10,0 --target 0,-7,0 --fov 9 -o old.gif", 1);
    assert_eq!((fs::read(folder.path("old.gif")).unwrap(), sorted_files(&folder).len()), (b"kept".into(), 1));
}

#[test]
fn merge_joins_parts_and_names_gaps_and_strangers() {
    let folder = Folder::new();
    for (name, flags) in
        [("a", "0,0,10,16"), ("b", "10,0,14,9 --threads 1"), ("c", "8,9,16,7"), ("d", "8,9,16,7 --seed 1")]
    {
        folder.run(&format!("render ball.rt -o {name}.png --region {flags}"), 0);
    }
    folder.run("render ball.rt", 0);
    folder.run("merge c.png a.png b.png -o whole.png", 0);
    assert_eq!(fs::read(folder.path("whole.png")).unwrap(), fs::read(folder.path("ball.png")).unwrap());
    for (arguments, status, words) in [
        ("merge a.png b.png -o x.png", 1, "10,9,14,7"),
        ("merge a.png b.png d.png -o x.png", 1, "d.png and a.png are from different renders"),
        ("merge a.png ball.png -o x.png", 1, "ball.png is not a part"),
        ("merge a.png b.png c.png -o x.npy", 2, "as EXR"),
        ("render ball.rt --region 0,0,4,4 -o x.jpg", 2, "PNG and EXR"),
        ("render ball.rt --region 20,0,5,4 -o x.png", 2, "24x16"),
    ] {
        assert_mentions(text(&folder.run(arguments, status).stderr), &[words]);
    }
    assert!(!folder.new_files().iter().any(|name| name.starts_with('x')));
}

#[test]
fn a_scene_too_fast_for_a_gif_is_drawn_at_a_gifs_pace() {
    let folder = Folder::new();
    folder.run("render demo:cube --size 8x8 --turntable 2 -o cube.gif", 0);
    folder.run("render demo:cube --size 8x8 --turntable 2 -o cube.gif --fps 60", 2);
}

#[test]
fn completions_name_the_flags() {
    assert_mentions(text(&Folder::new().run("completions bash", 0).stdout), &["--turntable", "merge"]);
}

#[test]
fn a_mistyped_field_is_a_wrong_call_and_other_braces_are_part_of_the_name() {
    let folder = Folder::new();
    assert_mentions(text(&folder.run("render ball.rt -o {nmae}.png", 2).stderr), &["{nmae}", "{name}"]);
    folder.run("render ball.rt -o {1}{name}.png", 0);
    assert_eq!(folder.new_files(), ["{1}ball.png"]);
}

#[test]
fn strict_refuses_grey_depth_regions_and_views_of_a_diagram() {
    let folder = Folder::new();
    for (call, cause) in
        [("ball.rt --pass depth --region 0,0,8,8", "seams"), ("demo:rays --azimuth 9", "no effect")]
    {
        assert_mentions(text(&folder.run(&format!("render {call} --strict"), 1).stderr), &[cause]);
    }
    assert!(folder.new_files().is_empty());
}
