//! Saving and reloading in the viewer.

use std::fs;
use std::path::Path;

use rushlight::Scene;
use rushlight::viewer::{Key, Viewer};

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
