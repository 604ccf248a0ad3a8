//! Values, loops, conditions, includes, groups and time in the scene language.

use rushlight::{Engine, Renderer, Scene};

use crate::support::pixels::{assert_identical, count_differing, pixels};
use crate::support::{assert_mentions, assert_near, draw, scene, scene_with, sized, try_scene};

const LIT: &str = "LIGHT; LOC 2 -6 5; INTENSITY 0.3";

fn value(lets: &str, expression: &str) -> f64 {
    let scene = scene(&format!("{lets}; PRIMITIVE; LOC {expression} 0 0"));
    scene.pose_in_scene(scene.nodes().last().unwrap()).unwrap()[0][3]
}

#[track_caller]
fn assert_alike(short: &str, long: &str) {
    let [a, b] = [short, long].map(|text| draw(&scene(&format!("{LIT}; {text}")), &sized(40, 30)));
    assert_identical(&a, &b, short);
}

#[test]
fn expressions_have_the_usual_meaning() {
    for (expression, expected) in [
        ("(1 + 2 * 3 - 4 / 8)", 6.5),
        ("(-2 ^ 2)", -4.0),
        ("(2 ^ 3 ^ 2)", 512.0),
        ("(10 - 3 - 2)", 5.0),
        ("(-1 % 3)", 2.0),
        ("(1 < 2 and not 3 <= 2 or 0)", 1.0),
        ("(SIN(30) + cos(180) + atan2(1, 1))", 44.5),
        ("(clamp(7, 0, 5) + mix(2, 4, 0.25) + max(1, 9, 3))", 16.5),
        ("(length(p) + p.y)", 9.0),
        ("(dot(cross((1, 0, 0), (0, 1, 0)), (0, 0, 2)))", 2.0),
        ("(ease(1, 0, 10, 4, 20) + ease(9, 0, 1, 4, 2))", 13.5625),
        ("-N", -7.0),
        ("(random(4) == random(4) and random(4) != random(5))", 1.0),
    ] {
        assert_near(value("LET p 3 4 0; LET n 7", expression), expected, 1e-12);
    }
}

#[test]
fn random_numbers_are_even() {
    let sums =
        "LET a 0; LET b 0; FOR i 1 4000; LET a (a + random(i)); LET b (b + random(i) * random(i + 1)); END";
    assert_near(value(sums, "(a / 4000)"), 0.5, 0.015);
    assert_near(value(sums, "(b / 4000)"), 0.25, 0.015);
}

#[test]
fn colours_may_be_names_numbers_or_values() {
    let ball = |colour| format!("LET own FF00FF; MATERIAL; NAME m; DIFFUSE {colour}; PRIMITIVE; MATERIAL m");
    for colour in ["Magenta", "1 0 1", "own", "(red + blue)"] {
        assert_alike(&ball(colour), &ball("FF00FF"));
    }
}

#[test]
fn loops_and_conditions_give_what_is_written_out() {
    assert_alike(
        "FOR i -1 1; PRIMITIVE; LOC (2 * i) 0 0; IF (i == 0); TYPE box; ELSE; RADIUS 0.5; END; END",
        "PRIMITIVE; LOC -2 0 0; RADIUS 0.5; PRIMITIVE; TYPE box; PRIMITIVE; LOC 2 0 0; RADIUS 0.5",
    );
    for (range, rounds) in [("1 5", 5.0), ("0 1 0.1", 11.0), ("3 1", 0.0), ("3 1 -1", 3.0)] {
        assert_eq!(value(&format!("LET n 0; FOR i {range}; LET n (n + 1); END"), "n"), rounds, "{range}");
    }
}

#[test]
fn a_group_places_and_coats_its_members_and_can_be_used_again() {
    let green = "MATERIAL; NAME g; DIFFUSE lime";
    assert_alike(
        &format!(
            "{green}; GROUP; NAME one; HIDDEN; PRIMITIVE; LOC 0 0 2; END; \
             USE one; SCALE 0.5; LOC 2 0 0; MATERIAL g; USE one; LOC -1 0 -2"
        ),
        &format!("{green}; PRIMITIVE; SCALE 0.5; LOC 2 0 1; MATERIAL g; PRIMITIVE; LOC -1 0 0"),
    );
    assert_alike("GROUP; LOC -4 0 0; LIGHT; LOC 0 -4 0; END; PRIMITIVE", "LIGHT; LOC -4 -4 0; PRIMITIVE");
}

#[test]
fn an_included_file_shares_names_and_reports_its_own_lines() {
    let whole = scene_with("LET r 2; INCLUDE parts/ball.rt", &[("parts/ball.rt", "PRIMITIVE\nRADIUS r")]);
    assert_identical(&draw(&whole, &sized(9, 9)), &draw(&scene("PRIMITIVE; RADIUS 2"), &sized(9, 9)), "");
    let error = try_scene("INCLUDE ball.rt", &[("ball.rt", "\n\nPRIMITIVE\nRADIUS r")]).unwrap_err();
    assert_mentions(error, &["ball.rt:4", "unknown name"]);
}

#[test]
fn an_include_keeps_to_the_root() {
    let folder = tempfile::tempdir().unwrap();
    let [root, main, outside] = ["root", "root/main.rt", "outside.rt"].map(|name| folder.path().join(name));
    std::fs::create_dir(&root).unwrap();
    std::fs::write(outside, "PRIMITIVE").unwrap();
    std::fs::write(&main, "INCLUDE ../outside.rt").unwrap();
    assert_eq!(Scene::open(&main).unwrap().nodes().count(), 1);
    assert_mentions(Scene::open_within(&main, &root).unwrap_err(), &["outside.rt"]);
}

#[test]
fn faults_name_the_file_the_line_and_the_loops_value() {
    for (text, parts) in [
        ("FOR i 1 1e12; PRIMITIVE; END", &["scene:1", "limit"][..]),
        ("FOR i 1 99999; FOR j 1 99999; END; END", &["scene:2", "limit", "i = "]),
        ("FOR i 0 1 0; END", &["scene:1", "step"]),
        ("PRIMITIVE; INCLUDE scene", &["scene:2", "includes itself"]),
        ("FOR i 0 5; PRIMITIVE; LOC (1 / (i - 3)) 0 0; END", &["scene:3", "division by zero", "i = 3"]),
        ("FOR i 2 5; PRIMITIVE; RADIUS (i * size); END", &["scene:3", "`size`", "i = 2"]),
        ("PRIMITIVE; FOR i 1 2; GROUP; PRIMITIVE; END", &["scene:2", "FOR has no END"]),
        ("GROUP; NAME a; USE a; END", &["scene:3", "`a`"]),
        ("LET r = 2", &["scene:1", "LET r 2"]),
        ("LET r 2*3", &["scene:1", "parentheses"]),
        ("PRIMITIVE; LOC <1, 2, 3>", &["scene:2", "three numbers"]),
        ("IF 0; ELSEIF 1; PRIMITIVE; END", &["scene:2", "write ELSE"]),
        ("LET c 102030; MATERIAL; NAME m; DIFFUSE c", &["scene:4", "0x102030"]),
        ("LET a (sqrt(-1))", &["scene:1", "sqrt"]),
        ("PRIMITIVE; TYPE teapot", &["scene:2", "sphere", "lathe"]),
    ] {
        assert_mentions(try_scene(text, &[]).unwrap_err(), parts);
    }
}

#[test]
fn habits_from_other_languages_do_not_pass_in_silence() {
    assert_mentions(
        &try_scene("LET R 2; LET r 0.3; PRIMITIVE", &[]).unwrap().warnings()[0],
        &["`R`", "letter case"],
    );
    let union = |last: &str| scene(&format!("UNION;  PRIMITIVE;    RADIUS 2;{last}ROTATE 0 45 0;END"));
    assert_mentions(&union("  ").hints()[0], &["scene:4", "last member"]);
    assert_eq!(union("    ").hints(), []);
    assert_eq!(value("LET c 0x102030", "(c.x * 255)").round(), 16.0);
}

#[test]
fn a_smooth_lathe_keeps_a_thin_stem() {
    let glass =
        scene("PRIMITIVE; TYPE lathe; SMOOTH on; POINTS 1 -2  0.9 -1.9  0.1 -1.7  0.1 0.3  0.9 0.8  1 2");
    let mask = draw(&glass, &sized(100, 100).pass(rushlight::Pass::Mask));
    assert!((15..85).all(|y| crate::support::pixels::pixel(&mask, 50, y)[0] == 255));
}

#[test]
fn a_frame_is_what_the_text_gives_with_its_time_written_in() {
    let shapes = "LET x (ease(time, 0, -2, 2, 2)); CAMERA; LOC x -10 time; FOG; DISTANCE (30 + time); \
        LIGHT; LOC x -5 5; INTENSITY (0.2 + time / 10); MATERIAL; NAME m; DIFFUSE (mix(red, blue, time / 2)); \
        PRIMITIVE; TYPE plane; LOC 0 0 -1; PRIMITIVE; LOC x 0 0; MATERIAL m; \
        DIFFERENCE; LOC 0 0 2; PRIMITIVE; TYPE box; PRIMITIVE; RADIUS (0.55 + time / 20); END; \
        FOR i 1 (time * 2); PRIMITIVE; LOC i 2 0; RADIUS 0.3; END";
    let stage = "STAGE; LIGHT; LOC (5 + 10 * time) 10; OCCLUDER; LOC 20 (10 + time * 4); RADIUS 4";
    for (text, engines) in
        [(shapes, &[Engine::Raster, Engine::Whitted, Engine::Path][..]), (stage, &[Engine::Whitted])]
    {
        let moving = scene(&format!("FPS 2; {text}"));
        for &engine in engines {
            let settings = sized(40, 30).samples(2).engine(engine);
            let mut renderer = Renderer::new();
            for frame in [0, 3, 1, 4] {
                let still = scene(&text.replace("time", &format!("({frame} / 2)")));
                let at_frame = settings.clone().frame(frame);
                let case = format!("frame {frame} in {engine:?}");
                assert_identical(
                    &renderer.render(&moving, &at_frame).unwrap(),
                    &draw(&still, &at_frame),
                    &case,
                );
            }
        }
    }
}

#[test]
fn a_fault_at_a_later_time_names_that_time() {
    let scene = scene("FPS 1; PRIMITIVE; RADIUS (1 / abs(time - 2))");
    let error = rushlight::render(&scene, &sized(4, 4).frame(2)).unwrap_err();
    assert_mentions(error, &["scene:3", "division by zero", "time = 2"]);
}

#[test]
fn a_first_scene_gets_hints_that_are_no_warnings() {
    for (text, cause, cure) in [
        ("MATERIAL; NAME g; REFRACT 1; PRIMITIVE; MATERIAL g", "MAXDEPTH", "MAXDEPTH 4"),
        ("PRIMITIVE; LIGHT", "INTENSITY", "INTENSITY 0.3"),
        ("PRIMITIVE; LOC 20 0 0; CAMERA; LOC 20 -10 0; DIR 0 1 0", "DIR", "PRIMITIVE"),
    ] {
        let hints = scene(text).hints().to_vec();
        assert_eq!(hints.len(), 1, "{text}");
        assert_mentions(&hints[0], &[cause]);
        assert_eq!(scene(&format!("{text}; {cure}")).hints(), [], "{text}");
    }
}

#[test]
fn each_step_of_the_tutorial_adds_to_the_picture_and_the_last_is_the_demo() {
    let page = std::fs::read_to_string("docs/tutorial.md").unwrap().replace('\r', "");
    let steps = Vec::from_iter(page.split("```").skip(1).step_by(2).filter(|block| block.starts_with('\n')));
    assert_eq!(steps.len(), 6);
    let (settings, mut blocks) = (sized(64, 36).samples(2).denoise(false), Vec::new());
    let mut before = draw(&scene("CAMERA"), &settings);
    for step in steps {
        blocks.retain(|block: &&str| !(block.starts_with("CAMERA") && step.contains("CAMERA")));
        blocks.extend(step.split("\n\n"));
        let so_far = scene(&blocks.join("\n"));
        assert_eq!(so_far.hints(), []);
        let picture = draw(&so_far, &settings);
        assert!(count_differing(&pixels(&picture), &pixels(&before), 20) > 30, "{step}");
        before = picture;
    }
    let demo = draw(&Scene::open("demo:courtyard").unwrap(), &settings);
    assert!(count_differing(&pixels(&before), &pixels(&demo), 1) < 10);
}
