//! What the viewer's edits write into a scene's text, and what they leave alone.

use rushlight::Scene;
use rushlight::viewer::{Command, Event, Key, Request, Viewer};

use crate::support::meshes::Mesh;
use crate::support::pixels::{count_differing, pixels};
use crate::support::user::{SIZE, User};
use crate::support::{draw, sized};

/// At the target, which is at pixel (160, 100), a unit is ten pixels.
const VIEW: &str = "CAMERA;LOC 0 -10 0;FOV 90;LIGHT;LOC 5 0 5;";

fn viewing(blocks: &str) -> User {
    User::reading(&format!("{VIEW}{blocks}"))
}

fn blocks(user: &User) -> String {
    user.text().replace('\n', ";").replacen(VIEW, "", 1)
}

/// Selects what is in the middle, types the keys, and clicks this far to the right.
fn edited(text: &str, keys: &str, pixels: f64) -> User {
    let mut user = viewing(text);
    user.clicks(160.0, 100.0);
    user.types(keys);
    user.clicks(160.0 + pixels, 100.0);
    user
}

#[track_caller]
fn assert_shows_its_text(user: &mut User) {
    user.viewer.select_line(0);
    let expected = draw(&Scene::from_text(&user.text()).unwrap(), &sized(SIZE.0, SIZE.1));
    assert!(count_differing(user.sees().as_chunks().0, &pixels(&expected), 2) < 10, "{}", user.text());
}

#[test]
fn shapes_and_groups_rotate_and_scale() {
    let group = "GROUP;NAME pair;PRIMITIVE;PRIMITIVE;LOC 3 0 0;END";
    for (text, keys, pixels, expected) in [
        ("PRIMITIVE;TYPE box;SIZE 4", "r", 30.0, "PRIMITIVE;ROTATE 0 0 30;TYPE box;SIZE 4".into()),
        (
            "PRIMITIVE;TYPE box;SIZE 4;ROTATE 0 80 0",
            "ry",
            40.0,
            "PRIMITIVE;TYPE box;SIZE 4;ROTATE 0 120 0".into(),
        ),
        (
            "PRIMITIVE;TYPE box;SIZE 3;ROTATE 0 30 0",
            "tx",
            100.0,
            "PRIMITIVE;SCALE 2 1 1;TYPE box;SIZE 3;ROTATE 0 30 0".into(),
        ),
        ("PRIMITIVE;SCALE 2", "t", 100.0, "PRIMITIVE;SCALE 4".into()),
        (group, "rx", -90.0, group.replace("NAME", "ROTATE -90 0 0;NAME")),
        (group, "g", 20.0, group.replace("NAME", "LOC 2 0 0;NAME")),
    ] {
        let mut user = edited(text, keys, pixels);
        assert_eq!(blocks(&user), expected);
        assert_shows_its_text(&mut user);
    }
}

#[test]
fn several_things_turn_about_their_middle() {
    let mut user = viewing("PRIMITIVE;PRIMITIVE;LOC 4 0 0");
    user.holding(Key::Shift, |user| [160.0, 200.0].into_iter().for_each(|x| user.clicks(x, 100.0)));
    user.types("r");
    user.clicks(290.0, 100.0);
    assert_eq!(blocks(&user), "PRIMITIVE;ROTATE 0 0 90;LOC 2 -2 0;PRIMITIVE;ROTATE 0 0 90;LOC 2 2 0");
}

#[test]
fn a_button_begins_a_move_that_waits_for_a_drag() {
    let mut user = viewing("PRIMITIVE");
    user.clicks(160.0, 100.0);
    user.viewer.handle(Event::Left);
    user.commands(Command::Move);
    user.drags(Key::LeftButton, [10.0, 10.0], [40.0, 10.0]);
    user.points(0.0, 0.0);
    assert_eq!(blocks(&user), "PRIMITIVE;LOC 3 0 0");
}

#[test]
fn a_copy_is_selected_and_moves_and_a_deletion_spares_what_is_not_the_blocks() {
    let text = "PRIMITIVE # ball;RADIUS 2;MAXDEPTH 3;LET a 1;SCALE 1;;UNION;LOC 0 0 -6;PRIMITIVE;END";
    let mut user = edited(text, "d", 50.0);
    let copy = "SCALE 1;;PRIMITIVE # ball;LOC 5 0 0;RADIUS 2;SCALE 1;";
    assert_eq!(blocks(&user), text.replace("SCALE 1;", copy));
    user.tap(Key::Delete);
    assert_eq!(blocks(&user), text);
    user.clicks(160.0, 100.0);
    user.holding(Key::Shift, |user| user.clicks(160.0, 160.0));
    user.tap(Key::Delete);
    assert_eq!(blocks(&user), "MAXDEPTH 3;LET a 1;");
    user.types_with_control("zzzz");
    assert!(blocks(&user) == text && !user.viewer.status().has_unsaved_edits);
}

#[test]
fn a_deletion_that_would_break_the_text_is_taken_back() {
    let text = "GROUP;NAME a;PRIMITIVE;END;USE a;LOC 5 0 0";
    let mut user = viewing(text);
    user.clicks(160.0, 100.0);
    user.tap(Key::Delete);
    assert!(user.viewer.error().is_none() && blocks(&user) == text);
}

#[test]
fn what_is_worked_out_is_never_overwritten_and_the_user_is_told() {
    for text in [
        "PRIMITIVE;LOC (1 - 1) 0 0",
        "LET p 0 0 0;PRIMITIVE;LOC p",
        "FOR i 0 1;PRIMITIVE;LOC 0 0 0;END",
        "PRIMITIVE;IF 1;LOC 0 0 0;END",
        "PRIMITIVE;RADIUS (1 + time)",
    ] {
        let mut user = viewing(text);
        user.types(" ");
        user.clicks(160.0, 100.0);
        let silent = user.sees();
        user.types("g");
        user.update();
        assert!(user.viewer.frame() != silent, "{text}");
        user.clicks(200.0, 100.0);
        assert_eq!(blocks(&user), text);
    }
    assert_eq!(
        blocks(&edited("IF 1;PRIMITIVE;RADIUS (1 + 1);END", "g", 10.0)),
        "IF 1;PRIMITIVE;LOC 1 0 0;RADIUS (1 + 1);END"
    );
    for (text, keys) in
        [("LET n 9;STARFIELD;COUNT n;SEED (n)", "+r"), ("LET c 1 0 0;STAGE;LIGHT;COLOUR c;FALLOFF c", "rx")]
    {
        let mut user = User::reading(text);
        let before = user.viewer.scene().stage().cloned().map(|stage| stage.lights);
        user.types(keys);
        assert!(!user.viewer.status().has_unsaved_edits);
        assert_eq!(user.viewer.scene().stage().cloned().map(|stage| stage.lights), before);
    }
}

#[test]
fn the_selection_and_the_lines_of_the_text_follow_each_other() {
    let mut user =
        viewing("PRIMITIVE;RADIUS 1;GROUP;NAME pair;PRIMITIVE;LOC -4 0 0;PRIMITIVE;LOC -8 0 0;END");
    user.clicks(160.0, 100.0);
    user.types("g");
    user.clicks(170.0, 100.0);
    user.clicks(80.0, 100.0);
    let status = user.viewer.status();
    assert_eq!(
        (status.selection.as_deref(), status.selected_lines),
        (Some("GROUP pair, line 9"), Some(9..=15))
    );
    for (line, expected) in
        [(8, Some("PRIMITIVE, line 6")), (5, Some("LIGHT, line 4")), (2, None), (99, None)]
    {
        user.viewer.select_line(line);
        assert_eq!(user.viewer.status().selection.as_deref(), expected);
    }
}

#[test]
fn lights_are_marked_and_can_be_moved_and_aimed() {
    let mut user = viewing("PRIMITIVE;LIGHT;TYPE sun;DIR 1 0 0");
    let plain = user.sees();
    user.types("m");
    assert!(user.sees() != plain);
    user.clicks(210.0, 50.0);
    user.types("g");
    user.clicks(190.0, 50.0);
    // The sun is marked at the edge that it shines from.
    user.clicks(14.0, 100.0);
    user.types("r");
    user.clicks(104.0, 100.0);
    assert_eq!(blocks(&user), VIEW.replace("5 0 5", "3 0 5") + "PRIMITIVE;LIGHT;TYPE sun;DIR 0 1 0");
    user.types("m");
    assert_shows_its_text(&mut user);
}

#[test]
fn on_a_stage_a_sprite_moves_once_it_is_selected_and_a_light_can_be_removed() {
    let text = "RENDER 320 200\nSTAGE\nSPRITE\nFILE a.ppm\nSIZE 320 200\nSPRITE\nFILE a.ppm\nLOC 50 50\nSIZE 30 30\nLIGHT\nLOC 200 100\n";
    let files = [("scene", text.as_bytes()), ("a.ppm", b"P3 1 1 255 9 9 9")];
    let mut user = User::at(|settings| Viewer::from_files("scene", files, settings));
    user.drags(Key::LeftButton, [55.0, 55.0], [100.0, 100.0]);
    user.clicks(280.0, 20.0);
    assert!(user.text() == text && user.viewer.status().selection.is_none());
    user.clicks(55.0, 55.0);
    user.drags(Key::LeftButton, [55.0, 55.0], [75.0, 95.0]);
    user.clicks(203.0, 100.0);
    user.tap(Key::Delete);
    assert_eq!(user.text(), text.replace("50 50", "70 90").replace("LIGHT\nLOC 200 100\n", ""));
}

#[test]
fn the_view_can_be_kept_in_the_text_and_copied_as_flags() {
    let stage = "RENDER 320 200;STAGE;LIGHT;LOC 90 90;OCCLUDER;LOC 150 90;RADIUS 20";
    for text in [&format!("{VIEW}PRIMITIVE;TYPE box"), "LIGHT;PRIMITIVE;TYPE box", stage] {
        let mut user = User::reading(text);
        user.drags(Key::RightButton, [100.0, 100.0], [120.0, 110.0]);
        user.viewer.handle(Event::Scrolled(2.0));
        user.viewer.handle(Event::Left);
        let seen = user.sees();
        user.types("k");
        assert!(
            user.viewer.status().has_unsaved_edits
                && count_differing(user.sees().as_chunks().0, seen.as_chunks().0, 2) < 10
        );
        assert_shows_its_text(&mut user);
    }
    let mut user = User::reading("CAMERA;LOC (0) -10 0;FOV 40;PRIMITIVE");
    user.viewer.handle(Event::Scrolled(1.0));
    user.types("k");
    user.types_with_control("c");
    assert!(!user.viewer.status().has_unsaved_edits);
    assert_eq!(
        user.viewer.next_request(),
        Some(Request::Copy("--eye=0,-8.8,0 --target=0,0,0 --up=0,0,1".into()))
    );
}

#[test]
fn a_camera_in_a_condition_takes_no_view() {
    for text in
        ["PRIMITIVE;IF 1;CAMERA;LOC 0 -9 0;ELSE;CAMERA;LOC 0 -5 0;END", "PRIMITIVE;IF 0;CAMERA;LOC;END"]
    {
        let mut user = User::reading(text);
        user.viewer.handle(Event::Scrolled(1.0));
        user.types("k");
        assert_eq!(user.text(), text.replace(';', "\n"));
    }
}

#[test]
fn a_move_that_comes_to_nothing_leaves_the_history_alone() {
    let mut user = edited("PRIMITIVE", "g", 10.0);
    user.types_with_control("z");
    user.types("g");
    user.tap(Key::Escape);
    [Command::Move, Command::Rotate, Command::Redo].into_iter().for_each(|command| user.commands(command));
    assert_eq!(blocks(&user), "PRIMITIVE;LOC 1 0 0");
    user.viewer = user.viewer.never_quitting();
    [Command::Scale, Command::Undo].into_iter().for_each(|command| user.commands(command));
    user.types("qq");
    assert!(blocks(&user) == "PRIMITIVE" && !user.has_quit());
}

#[test]
fn a_wide_model_is_exported_and_saved_as_it_is_seen() {
    let beam = Mesh::cube().mapped(|point| point * glam::DVec3::new(12.0, 1.0, 1.0)).obj();
    let mut user = User::at(|settings| {
        Viewer::from_files("beam.obj", [("beam.obj", beam.as_bytes())], settings.samples(1))
    });
    user.clicks(160.0, 100.0);
    user.types("r");
    user.clicks(170.0, 100.0);
    let exported = user.exported();
    user.commands(Command::Save);
    let Some(Request::Download { name, bytes }) = user.viewer.next_request() else { panic!("nothing came") };
    let saved = Scene::from_files(&name, [(&name[..], &bytes[..]), ("beam.obj", beam.as_bytes())]).unwrap();
    assert_eq!([saved.size(), (exported.width(), exported.height())], [(1638, 1024); 2]);
    let drawn = draw(&saved, &rushlight::Settings::default().samples(1));
    assert!(count_differing(&pixels(&drawn), &pixels(&exported), 2) < 100);
}

#[test]
fn the_rays_demo_is_bright_when_it_is_lit() {
    let lit = draw(&Scene::open("demo:rays").unwrap(), &sized(128, 72).rays(0));
    let green = |x, y| crate::support::pixels::pixel(&lit, x, y)[1];
    assert!(green(80, 26) > 80 && green(76, 38) > 50 && green(76, 38) > 3 * green(105, 19));
}

#[test]
fn a_draft_of_a_room_that_only_a_glowing_lamp_lights_is_not_black() {
    let mut user = User::at(|settings| Viewer::open("demo:cornell", settings));
    user.slowness = 100_000;
    user.types("3");
    user.update();
    let wall = &user.viewer.frame()[(70 * SIZE.0 as usize + 175) * 4..][..3];
    assert!(wall.iter().all(|&value| value > 60), "{wall:?}");
}
