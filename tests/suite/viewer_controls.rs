//! The viewer's controls and pacing, with no window.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use rushlight::viewer::{Command, Event, Helper, Key, Request, Viewer};
use rushlight::{Demo, Engine, Pass, Scene, Settings};

use crate::support::pixels::count_differing;
use crate::support::user::{SIZE, User};
use crate::support::{assert_near, draw, scene, sized};

/// At the target, a unit is ten pixels. The spheres are at pixels (160, 100) and (220, 100).
const BALLS: &str =
    "SUPER 4;CAMERA;LOC 0 -10 0;FOV 90;LIGHT;LOC 2 -9 4;PRIMITIVE;RADIUS 2;PRIMITIVE;LOC 6 0 0";
/// Twice the size of the frame.
const YARD: &str = "RENDER 640 400;STAGE;LIGHT;LOC 100 100;OCCLUDER;LOC 400 200;RADIUS 40";

fn drawn(scene: &Scene, settings: impl FnOnce(Settings) -> Settings) -> Vec<u8> {
    draw(scene, &settings(sized(SIZE.0, SIZE.1))).to_rgba8()
}

#[track_caller]
fn assert_alike(a: &[u8], b: &[u8]) {
    assert!(count_differing(a.as_chunks().0, b.as_chunks().0, 3) < 20);
}

#[test]
fn a_slow_scene_starts_rough_refines_to_the_full_render_and_then_rests() {
    let (mut user, full) = (User::reading(BALLS), drawn(&scene(BALLS), |settings| settings));
    user.slowness = 40_000;
    user.types("2");
    user.update();
    assert!(!user.viewer.status().is_finished);
    assert!(user.viewer.frame()[..SIZE.0 as usize * 4 * 120] != full[..SIZE.0 as usize * 4 * 120]);
    assert!(user.wait(60.0) > 50);
    assert!(user.viewer.frame() == full);
    assert_eq!((user.viewer.status().samples, user.viewer.next_update()), (4, None));
}

#[test]
fn the_path_tracer_refines_to_the_bytes_of_one_render() {
    let mut user = User::reading(BALLS);
    user.types("3");
    assert!(user.sees() == drawn(&scene(BALLS), |settings| settings.engine(rushlight::Engine::Path)));
}

#[test]
fn waiting_input_stops_a_refinement_and_loses_no_tile() {
    let mut user = User::reading(BALLS);
    user.viewer.update(|| Duration::from_secs(1), || true);
    assert!(!user.viewer.status().is_finished);
    assert!(user.sees() == drawn(&scene(BALLS), |settings| settings));
}

#[test]
fn the_camera_orbits_pans_zooms_flies_and_frames() {
    let check = |act: fn(&mut User), eye: [f64; 3], target: [f64; 3]| {
        let mut user = User::reading(BALLS);
        act(&mut user);
        assert_alike(&user.sees(), &drawn(&scene(BALLS), |settings| settings.eye(eye).target(target)));
        assert!(!user.viewer.status().has_unsaved_edits);
    };
    let (sine, cosine) = 1_f64.sin_cos();
    check(
        |user| user.drags(Key::LeftButton, [0.0, 0.0], [50.0, 0.0]),
        [-10.0 * sine, -10.0 * cosine, 0.0],
        [0.0; 3],
    );
    check(
        |user| user.drags(Key::LeftButton, [0.0, 0.0], [0.0, 50.0]),
        [0.0, -10.0 * cosine, 10.0 * sine],
        [0.0; 3],
    );
    check(
        |user| user.drags(Key::RightButton, [0.0, 0.0], [30.0, 10.0]),
        [-3.0, -10.0, 1.0],
        [-3.0, 0.0, 1.0],
    );
    check(|user| user.viewer.handle(Event::Scrolled(1.0)), [0.0, -8.8, 0.0], [0.0; 3]);
    check(|user| user.types("f"), [2.5, -2.0 - 4.5 / 1.6 * 1.08, 0.0], [2.5, 0.0, 0.0]);
    let fly = |user: &mut User| {
        user.holding(Key::MiddleButton, |user| {
            user.holding(Key::Character('w'), |user| {
                user.wait(0.5);
                user.update();
            });
        });
    };
    check(fly, [0.0, -7.0, 0.0], [0.0, 3.0, 0.0]);
}

#[test]
fn animation_follows_the_clock_at_the_scenes_rate_and_pauses() {
    let (mut user, cube) =
        (User::at(|settings| Viewer::open("demo:cube", settings)), Scene::open("demo:cube").unwrap());
    assert_near(user.wait(1.005) as f64, 60.0, 1.0);
    user.types(" ");
    assert!(user.sees() == drawn(&cube, |settings| settings.frame(60)));
    assert_eq!(user.viewer.next_update(), None);

    let culled = user.viewer.status().triangles;
    user.types("cz");
    assert!(user.sees() == drawn(&cube, |settings| settings.frame(60).cull(false).pass(Pass::Depth)));
    assert!((2..=6).contains(&culled) && user.viewer.status().triangles > culled);
    user.types("2");
    assert_eq!(user.viewer.status().engine, Some(Engine::Whitted));
}

#[test]
fn a_selection_follows_the_pointer_along_or_across_an_axis() {
    let moved = |select: fn(&mut User), constrain: fn(&mut User)| {
        let mut user = User::reading(BALLS);
        select(&mut user);
        user.points(160.0, 100.0);
        user.types("g");
        constrain(&mut user);
        user.clicks(180.0, 70.0);
        user.text()
            .split("PRIMITIVE")
            .skip(1)
            .map(|block| block.trim().replace('\n', ";"))
            .collect::<Vec<_>>()
    };
    let first = |user: &mut User| user.clicks(160.0, 100.0);
    assert_eq!(moved(first, |_| {}), ["LOC 2 0 3;RADIUS 2", "LOC 6 0 0"]);
    assert_eq!(moved(|user| user.clicks(220.0, 100.0), |user| user.types("z")), ["RADIUS 2", "LOC 6 0 3"]);
    assert_eq!(
        moved(first, |user| user.holding(Key::Shift, |user| user.types("Z"))),
        ["LOC 2 0 0;RADIUS 2", "LOC 6 0 0"]
    );
    let both = |user: &mut User| {
        user.holding(Key::Shift, |user| [160.0, 220.0].into_iter().for_each(|x| user.clicks(x, 100.0)))
    };
    for select in [both, |user: &mut User| user.types("a")] {
        assert_eq!(moved(select, |user| user.types("x")), ["LOC 2 0 0;RADIUS 2", "LOC 8 0 0"]);
    }
}

#[test]
fn edits_can_be_cancelled_undone_and_redone_and_quitting_warns_of_them() {
    let mut user = User::reading(BALLS);
    let (original, plain) = (user.text(), user.sees());
    user.clicks(160.0, 100.0);
    assert!(user.sees() != plain, "the selection is outlined");
    for cancel in [Key::Escape, Key::RightButton] {
        user.types("g");
        user.points(10.0, 10.0);
        user.tap(cancel);
        assert!(user.text() == original && !user.has_quit());
    }
    user.types("g");
    user.clicks(40.0, 10.0);
    let edited = user.text();
    user.types_with_control("z");
    assert!(user.text() == original && !user.viewer.status().has_unsaved_edits);
    user.types_with_control("y");
    assert!(user.text() == edited && edited != original);
    user.tap(Key::Escape);
    assert!(!user.has_quit());
    user.viewer.handle(Event::Closed);
    assert!(user.has_quit());
}

#[test]
fn a_diagrams_light_and_occluders_can_be_dragged() {
    let mut user = User::reading(YARD);
    user.types("v++-");
    user.drags(Key::LeftButton, [10.0, 10.0], [30.0, 150.0]);
    user.drags(Key::LeftButton, [205.0, 100.0], [105.0, 50.0]);
    let expected = YARD.replace("100 100", "60 300").replace("400 200", "200 100");
    assert_eq!(user.text(), expected.replace(';', "\n"));
    assert!(user.sees() == drawn(&scene(&expected), |settings| settings.rays(163)));
    user.types_with_control("zz");
    user.types("q");
    assert!(user.has_quit());
}

#[test]
fn the_pointer_carries_a_copy_of_the_first_light_whose_keys_stop_at_limits() {
    let mut user = User::reading(YARD);
    user.points(150.0, 20.0);
    assert!(user.sees() == drawn(&scene(&format!("{YARD};LIGHT;LOC 300 40")), |settings| settings));
    assert!(!user.viewer.status().has_unsaved_edits);
    user.types("lrwsx");
    user.tap(Key::Up);
    user.holding(Key::Left, |user| assert!(user.wait(5.0) > 100));
    user.types("q");
    let lights = user.viewer.scene().stage().unwrap().lights.clone();
    assert_eq!((lights[0].height, lights[0].radius, lights[0].falloff), (66.0, 10.0, [0.4, 3.3, 22.0]));
    assert_eq!((lights[1].position, lights[1].colour), ([300.0, 40.0], [1.0; 3]));
    assert!(lights[0].colour != [1.0; 3] && !user.has_quit());
    assert_eq!(scene(&user.text()).stage().unwrap().lights, lights);
}

#[test]
fn a_carried_light_goes_back_to_where_it_was_put() {
    let puts: [fn(&mut User); 2] = [|user| user.tap(Key::LeftButton), |user| _ = user.wait(0.3)];
    for put in puts {
        let mut user = User::reading(YARD);
        user.points(150.0, 20.0);
        put(&mut user);
        user.points(150.0, 199.0);
        user.update();
        user.viewer.handle(Event::Left);
        let expected = scene(&format!("{YARD};LIGHT;LOC 300 40"));
        assert!(user.exported().to_rgba8() == draw(&expected, &Settings::default()).to_rgba8());
        user.commands(Command::LeaveLight);
        assert!(user.sees() == drawn(&expected, |settings| settings));
    }
}

#[test]
fn one_press_takes_only_a_part_of_the_fading() {
    let mut user = User::reading("STAGE;LIGHT;FALLOFF 1 0 1");
    user.types("z");
    assert_eq!(user.viewer.scene().stage().unwrap().lights[0].falloff, [1.0, 0.0, 0.9]);
}

#[test]
fn a_cancelled_press_neither_moves_nor_selects() {
    for text in [&format!("{YARD};STAGE;RAYS 9").replacen("STAGE;", "", 1), BALLS] {
        let mut user = User::reading(text);
        user.points(160.0, 100.0);
        user.holding(Key::LeftButton, |user| user.viewer.handle(Event::Cancelled));
        let status = user.viewer.status();
        assert!(!status.has_unsaved_edits && status.selection.is_none());
    }
}

#[test]
fn an_engine_leaves_the_depth_view_and_a_switch_leaves_a_move_alone() {
    let mut user = User::reading(BALLS);
    user.types("z3");
    assert_eq!((user.viewer.status().engine, user.viewer.status().pass), (Some(Engine::Path), Pass::Colour));
    user.clicks(160.0, 100.0);
    user.types("g");
    user.commands(Command::ToggleDepth);
    user.clicks(180.0, 70.0);
    assert_eq!((user.viewer.status().engine, user.viewer.status().pass), (Some(Engine::Path), Pass::Depth));
    assert!(user.text().contains("LOC 2 0 3"));
}

#[test]
fn a_clipped_triangle_counts_once() {
    let cube = Scene::open("demo:cube").unwrap();
    for target in [[1.0, 0.3, 0.2], [0.0, 0.1, -1.0], [-1.0, 1.0, 1.0]] {
        let inside = sized(1200, 700).cull(false).eye([0.1, 0.2, 0.0]).target(target).fov(150.0);
        let triangles = draw(&cube, &inside).report().triangles;
        assert!((6..=12).contains(&triangles), "{triangles}");
    }
}

#[test]
fn the_path_tracer_shows_a_denoised_preview_and_can_be_stopped_while_it_denoises() {
    let text = format!("ENGINE path;{BALLS};PRIMITIVE;TYPE plane;LOC 0 0 -2").replace("SUPER 4", "SUPER 16");
    let (mut user, room) = (User::reading(&text), scene(&text));
    let upper = ..SIZE.0 as usize * 4 * 140;
    user.slowness = 20_000;
    while user.viewer.status().samples < 4 {
        user.update();
    }
    assert!(user.viewer.frame()[upper] == drawn(&room, |settings| settings.samples(4).denoise(true))[upper]);

    user.types("n");
    let (looks, clock) = (AtomicU64::new(0), AtomicU64::new(100));
    while !user.viewer.status().is_finished {
        // Input comes ever later, so that it meets each phase of the work.
        let patience = clock.fetch_add(1, Relaxed) - 100;
        looks.store(0, Relaxed);
        user.viewer.update(
            || Duration::from_secs(clock.load(Relaxed)),
            || looks.fetch_add(1, Relaxed) > patience.pow(3),
        );
    }
    assert!(user.viewer.frame()[upper] == drawn(&room, |settings| settings.denoise(true))[upper]);
}

#[test]
fn helpers_draw_the_viewers_own_pixels() {
    let stage = "RENDER 640 400;SUPER 4;STAGE;LIGHT;LOC (100 + time) 100;OCCLUDER;LOC 400 200;RADIUS 40";
    let rounds = BALLS.replace("SUPER 4", "ENGINE path;SUPER 128");
    for (text, keys) in [(BALLS, "1"), (BALLS, "2"), (&rounds, ""), (BALLS, "3n"), (stage, " ")] {
        let text = text.replace(';', "\n");
        let [alone, helped] = [0, 3].map(|count| {
            let mut user = User::reading(&text);
            user.helpers =
                Vec::from_iter((0..count).map(|_| Helper::new("scene", [("scene", text.as_bytes())])));
            user.viewer.use_helpers(count);
            user.types(keys);
            user.viewer.handle(Event::Scrolled(1.0));
            user.clicks(160.0, 100.0);
            user.types("g");
            user.clicks(180.0, 70.0);
            (user.sees(), user.orders)
        });
        assert!(alone.0 == helped.0 && helped.1 > 2, "{keys}");
    }
}

#[test]
fn a_starfields_speed_and_count_are_edits() {
    let mut user = User::reading("STARFIELD;  COUNT 100");
    user.types("+");
    user.tap(Key::Up);
    assert_eq!(user.text(), "STARFIELD\n  SPEED 0.0165\n  COUNT 110");
    user.types(" ");
    let plain = user.sees();
    user.types("p");
    let timed = user.sees();
    let mut changed =
        plain.chunks(4).zip(timed.chunks(4)).zip(0..).filter(|((a, b), _)| a != b).map(|(_, at)| at);
    assert!(plain != timed && changed.all(|at| at % SIZE.0 > SIZE.0 / 2 && at / SIZE.0 < 60));
    user.types("pr");
    assert!(user.sees() != plain && user.text().contains("SEED 1"));
}

#[test]
fn export_gives_the_scenes_own_size_and_samples() {
    let text = format!("RENDER 90 70;{BALLS}");
    let mut user = User::reading(&text);
    user.types("e");
    user.wait(1.0);
    let bytes = draw(&scene(&text), &Settings::default()).encode(rushlight::PictureFormat::Png).unwrap();
    assert!(user.viewer.next_request() == Some(Request::Download { name: "scene.png".into(), bytes }));
}

#[test]
fn tab_goes_through_the_demos_at_any_size_with_the_help_showing() {
    let mut user = User::at(|settings| Viewer::demos(settings.samples(1)));
    user.tap(Key::F1);
    for demo in Demo::all() {
        assert_eq!(user.viewer.status().name, format!("{}.rt", demo.name()));
        for (width, height, scale) in [(1, 1, 1.0), (3, 200, 2.0), (70, 61, 1.0)] {
            user.viewer.handle(Event::Resized { width, height, scale });
            assert!(user.update());
            assert_eq!(user.viewer.frame().len(), (width * height * 4) as usize);
        }
        user.tap(Key::Tab);
    }
}
