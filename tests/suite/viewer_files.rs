//! Saving and reloading in the viewer.

use std::fs;
use std::path::Path;

use rushlight::Scene;
use rushlight::viewer::{Key, Request, Viewer};

use crate::support::meshes::Mesh;
use crate::support::user::{SIZE, User};
use crate::support::{assert_mentions, draw, sized};

const SCENE: &str =
    "# é\r\ncamera\r\n  fov 90\r\n\r\nLIGHT\r\n\r\nPRIMITIVE # ball\r\n\tLOC\t0.0   0.00 0 # here\r\n";

fn opening(folder: &Path, input: impl AsRef<Path>) -> User {
    User::at(|settings| Ok(Viewer::open(input, settings.samples(1))?.saving_in(folder)))
}

/// Moves what is in the middle 30 pixels up.
fn lift(user: &mut User) {
    user.clicks(160.0, 100.0);
    user.types("g");
    user.clicks(160.0, 70.0);
}

fn picture(path: impl AsRef<Path>) -> Vec<u8> {
    draw(&Scene::open(path).unwrap(), &sized(SIZE.0, SIZE.1).samples(1)).to_rgba8()
}

#[test]
fn saving_changes_only_the_edited_value_in_any_encoding() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| format!("\u{FEFF}{text}").into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for encode in encodings {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("ball");
        fs::write(&path, encode(SCENE)).unwrap();
        let mut user = opening(folder.path(), &path);
        lift(&mut user);
        user.types("s");
        assert_eq!(fs::read(&path).unwrap(), encode(&SCENE.replace(" 0 #", " 3 #")));
        user.wait(1.0);
        user.types_with_control("zs");
        assert_eq!(fs::read(&path).unwrap(), encode(SCENE));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn changes_to_the_scene_and_its_files_are_shown_and_a_broken_one_keeps_the_picture() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mesh) = (folder.path().join("scene.rt"), folder.path().join("m.obj"));
    fs::write(&path, SCENE).unwrap();
    let mut user = opening(folder.path(), &path);
    let good = user.sees();
    fs::write(&path, format!("{SCENE}OBJECT\nFILE m.obj")).unwrap();
    let broken = user.sees();
    let margin = SIZE.0 as usize * 4 * 9;
    assert!(broken != good && broken[..margin] == good[..margin]);
    for shape in [Mesh::cube(), Mesh::ball(1).mapped(|point| point * 3.0)] {
        fs::write(&mesh, shape.obj()).unwrap();
        assert!(user.sees() == picture(&path));
    }
}

#[test]
fn neither_unsaved_edits_nor_anothers_changes_are_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let (path, theirs) = (folder.path().join("scene.rt"), format!("{SCENE}RADIUS 4"));
    fs::write(&path, SCENE).unwrap();
    let mut user = opening(folder.path(), &path);
    lift(&mut user);
    let ours = user.text();
    fs::write(&path, &theirs).unwrap();
    user.wait(1.0);
    user.types("s");
    assert_eq!(fs::read_to_string(&path).unwrap(), theirs);
    assert_eq!(fs::read_to_string(folder.path().join("scene-2.rt")).unwrap(), ours);
}

#[test]
fn a_failed_save_keeps_the_edits() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::reading(SCENE);
    user.viewer = user.viewer.saving_in(folder.path().join("missing"));
    lift(&mut user);
    user.types("s");
    user.tap(Key::Escape);
    assert!(user.viewer.status().has_unsaved_edits && !user.has_quit());
}

#[test]
fn a_demo_and_a_model_save_as_new_scene_files() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("cube.rt"), "mine").unwrap();
    opening(folder.path(), "demo:cube").types("s");
    assert!(picture(at("cube-2.rt")) == picture("demo:cube"));

    fs::write(at("cube.obj"), Mesh::cube().obj()).unwrap();
    let mut user = opening(folder.path(), at("cube.obj"));
    lift(&mut user);
    user.types("a");
    let seen = user.sees();
    user.types("s");
    assert!(
        crate::support::pixels::count_differing(
            picture(at("cube-3.rt")).as_chunks().0,
            seen.as_chunks().0,
            1
        ) < 10
    );
    assert_eq!(fs::read_to_string(at("cube.rt")).unwrap(), "mine");
}

#[test]
fn wrong_text_is_an_error_at_its_line_and_keeps_the_scene() {
    let mut user = User::reading(SCENE);
    assert_mentions(user.viewer.set_text("PRIMITIVE\nRADIUS wide").unwrap_err(), &["scene:2", "wide"]);
    assert_eq!(user.text(), SCENE);
    user.viewer.set_text("PRIMITIVE\nPRIMITIVE").unwrap();
    assert_eq!(user.viewer.scene().info().primitives, 2);
}

fn downloaded(user: &mut User) -> Vec<u8> {
    user.types_with_control("s");
    let Some(Request::Download { bytes, .. }) = user.viewer.next_request() else { panic!("nothing came") };
    bytes
}

#[test]
fn a_text_with_a_mistake_is_kept_saved_and_not_moved_over() {
    let (mut user, wrong) = (User::reading(SCENE), "PRIMITIVE\nRADIUS 0,5\n");
    user.viewer.set_text(wrong).unwrap_err();
    lift(&mut user);
    assert!(user.viewer.status().has_unsaved_edits && user.viewer.typed_text().unwrap() == wrong);
    assert_eq!(downloaded(&mut user), wrong.as_bytes());
    assert!(!user.viewer.status().has_unsaved_edits && user.text() == SCENE);
}

#[test]
fn typing_and_moving_share_one_history() {
    let mut user = User::reading(SCENE);
    let mut texts = vec![user.viewer.typed_text().unwrap()];
    lift(&mut user);
    texts.push(user.viewer.typed_text().unwrap());
    for more in ["RADIUS wide\n", "RADIUS 9\n"] {
        texts.push(texts[1].clone() + more);
        assert_eq!(user.viewer.set_typed_text(&texts[texts.len() - 1]).is_ok(), more.contains('9'));
    }
    lift(&mut user);
    texts.push(user.viewer.typed_text().unwrap());
    assert!(texts.array_windows().all(|[before, after]| before != after));
    for (key, steps) in [("z", [3, 2, 1, 0]), ("y", [1, 2, 3, 4])] {
        for step in steps {
            user.types_with_control(key);
            assert_eq!(user.viewer.typed_text().unwrap(), texts[step]);
            assert_eq!(
                (user.viewer.error().is_some(), user.viewer.status().has_unsaved_edits),
                (step == 2, step > 0)
            );
        }
    }
}

#[test]
fn typing_keeps_the_bytes_of_the_rest_of_the_file() {
    let encodings: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.into(),
        |text| text.replace("\r\n", "\r").into(),
        |text| text.replacen("90\r\n", "90\n", 1).into(),
        |text| format!("\u{FEFF}{text}").into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.chars().map(|latin_1| latin_1 as u8).collect(),
    ];
    for encode in encodings {
        let mut user =
            User::at(|settings| Viewer::from_files("ball.rt", [("ball.rt", &encode(SCENE)[..])], settings));
        let typed = user.viewer.typed_text().unwrap();
        assert_eq!(typed, SCENE.replace('\r', ""));
        user.viewer
            .set_typed_text(&typed.replace("camera", "CAMERA").replace("LIGHT", "LIGHT\n# à"))
            .unwrap();
        assert_eq!(
            downloaded(&mut user),
            encode(&SCENE.replace("camera", "CAMERA").replace("LIGHT", "LIGHT\r\n# à"))
        );
    }
}

#[test]
fn a_scene_with_a_mistake_opens_to_be_mended_but_other_files_do_not() {
    let open =
        |name, text: &str, settings| Viewer::from_files_to_mend(name, [(name, text.as_bytes())], settings);
    let mut user = User::at(|settings| open("ball.rt", "LIGHT\nPRIMITIVE\nRADIUS two", settings));
    assert_eq!(user.viewer.error().unwrap().diagnostics()[0].line(), Some(3));
    assert!(!user.viewer.status().has_unsaved_edits && !user.sees().is_empty());
    user.viewer.set_typed_text(&user.viewer.typed_text().unwrap().replace("two", "2")).unwrap();
    assert_eq!(user.viewer.scene().info().primitives, 1);
    assert!(open("ball.obj", "v 1 two 3", sized(8, 8)).is_err() && open("LICENSE", "", sized(8, 8)).is_err());
}

#[test]
fn a_demo_s_text_opens_without_its_art() {
    for demo in rushlight::Demo::all() {
        let (name, text) = demo.files().next().unwrap();
        let scene = Scene::from_files(name, [(name, text)]).unwrap();
        assert_eq!(scene.info(), Scene::from_files(name, demo.files()).unwrap().info());
        assert_eq!((scene.warnings().is_empty(), scene.files().len()), (demo.files().count() == 1, 1));
    }
}

#[test]
fn command_q_warns_of_unsaved_edits_on_any_layout() {
    let mut user = User::reading(SCENE);
    lift(&mut user);
    for has_quit in [false, true] {
        user.holding(Key::Control, |user| user.tap(Key::of_character('й', "KeyQ")));
        assert_eq!(user.has_quit(), has_quit);
    }
    assert_eq!(Key::of_character('a', "KeyQ"), Key::Character('a'));
}
