//! The scene language: what it takes, and what it says about mistakes.

use rushlight::{Diagnostic, ErrorKind, Pass, Scene};

use crate::support::pixels::{assert_identical, centre};
use crate::support::{assert_mentions, draw, scene, sized, try_scene};

const PLAIN: &str = "# SCENE RT\nMAXDEPTH 3\nRENDER 24 16\n\nLIGHT\n\tLOC 2 -4 5\n\tCOLOUR FFC080\n\tHALF 9\n\n\
    MATERIAL\n\tNAME Sky\n\tDIFFUSE 4080FF 0.9\n\nPRIMITIVE\n\tTYPE hemi_sphere\n\tRADIUS 2\n\tMATERIAL Sky\n";

fn lines(diagnostics: &[Diagnostic]) -> Vec<usize> {
    diagnostics.iter().filter_map(Diagnostic::line).collect()
}

#[test]
fn other_spellings_of_a_scene_draw_the_same_picture() {
    let utf16 =
        |order: fn(u16) -> [u8; 2]| format!("\u{FEFF}{PLAIN}").encode_utf16().flat_map(order).collect();
    let spellings: [(&str, Vec<u8>); 13] = [
        ("lower case", PLAIN.to_lowercase().into()),
        ("upper case", PLAIN.to_uppercase().into()),
        ("CRLF", PLAIN.replace('\n', "\r\n").into()),
        ("CR", PLAIN.replace('\n', "\r").into()),
        ("no header or empty lines", PLAIN[11..].replace("\n\n", "\n").replace('\t', "  ").trim_end().into()),
        ("comments", PLAIN.replace("\n\t", "\n\t# LOC 9 9 9\n\t").into()),
        ("a byte-order mark", format!("\u{FEFF}{}", &PLAIN[11..]).into()),
        ("UTF-16 LE", utf16(u16::to_le_bytes)),
        ("UTF-16 BE", utf16(u16::to_be_bytes)),
        ("COLOR and #RRGGBB", PLAIN.replace("COLOUR ", "COLOR #").replace("4080FF", "#4080FF").into()),
        ("whole numbers with a point", PLAIN.replace("24 16", "24.0 16.0").replace("TH 3", "TH 3.0").into()),
        ("nan in unused keys", format!("{PLAIN}\tNORMAL nan -nan nan\n\tANGLE -nan\n").into()),
        (
            "a name that is not UTF-8",
            PLAIN.bytes().map(|byte| if byte == b'k' { 0xE9 } else { byte }).collect(),
        ),
    ];
    let expected = draw(&scene(PLAIN), &Default::default());
    assert_eq!((expected.width(), expected.height()), (24, 16));
    for (case, bytes) in spellings {
        let scene = Scene::from_files("scene", [("scene", &bytes[..])]).unwrap();
        assert_eq!(scene.warnings(), [], "{case}");
        assert_identical(&draw(&scene, &Default::default()), &expected, case);
    }
}

#[test]
fn left_out_keys_take_the_defaults_of_rt() {
    let explicit = "MAXDEPTH 1; SUPER 0; CAMERA; LOC 0 -10 0; DIR 0 0 0; UP 0 0 1; APERTURE 0; \
        LIGHT; LOC 0 0 5; COLOUR FFFFFF; INTENSITY 1; MATERIAL; NAME m; DIFFUSE FF00DE 1; SPECULAR FFFFFF 0.5; \
        PRIMITIVE; TYPE sphere; LOC 0 0 0; RADIUS 1; MATERIAL m";
    let [short, long] = ["LIGHT; PRIMITIVE", explicit].map(scene);
    assert_eq!(short.size(), (1600, 900));
    assert_identical(&draw(&short, &sized(32, 32)), &draw(&long, &sized(32, 32)), "defaults");
}

#[test]
fn a_block_takes_the_last_material_before_it_or_else_one_after() {
    let (red, blue) = ("MATERIAL; NAME m; DIFFUSE FF0000", "MATERIAL; NAME m; DIFFUSE 0000FF");
    let ball = "PRIMITIVE; MATERIAL m";
    let albedo =
        |blocks: [&str; 3]| centre(&draw(&scene(&blocks.join(";")), &sized(1, 1).pass(Pass::Albedo)));
    assert_eq!(albedo([red, blue, ball]), [0, 0, 255, 255]);
    assert_eq!(albedo([red, ball, blue]), [255, 0, 0, 255]);
    assert_eq!(albedo([ball, red, blue]), [255, 0, 0, 255]);
}

#[test]
fn each_mistake_is_an_error_that_names_its_cause_and_line() {
    let cases: [(&str, &[&str]); 13] = [
        ("OBJECT; FILE lost.obj", &["cannot find", "lost.obj"]),
        ("PRIMITIVE; RADIUS 1.2.3", &["expected a number", "`1.2.3`"]),
        ("PRIMITIVE; RADIUS 1,5", &["`1,5`", "comma"]),
        ("PRIMITIVE; RADIUS nan", &["finite", "`nan`"]),
        ("PRIMITIVE; RADIUS -1", &["RADIUS", "more than 0"]),
        ("PRIMITIVE; LOC 1e30 0 0", &["`1e30`", "too large"]),
        ("PRIMITIVE; LOC 1 2", &["LOC", "three numbers"]),
        ("PRIMITIVE; TYPE shpere", &["`shpere`", "`sphere`"]),
        ("LIGHT; COLOUR reddish", &["`reddish`", "hexadecimal"]),
        ("CAMERA; UP 0 1 0", &["UP", "parallel"]),
        ("CAMERA; DIR 0 -10 0", &["DIR", "differ from LOC"]),
        ("CAMERA; RENDER 1000000 1000000", &["1000000x1000000", "too large"]),
        ("CAMERA; RENDER 0 9", &["0x9", "no pixels"]),
    ];
    for (text, parts) in cases {
        let error = try_scene(text, &[]).unwrap_err();
        assert_eq!((error.kind(), lines(error.diagnostics())), (ErrorKind::Content, vec![2]), "{text}");
        assert_mentions(error.diagnostics()[0].message(), parts);
        assert_mentions(&error, &["scene:2", text.split_once("; ").unwrap().1]);
    }
}

#[test]
fn all_errors_come_at_once_in_the_files_order() {
    let text = "MAXDEPTH x;PRIMITIVE;RADIUS y;;MATERIAL;NAME m;REFLECT z;LIGHT;HALV 2;LOC 1";
    for line_end in ["\n", "\r\n", "\r"] {
        let error = Scene::from_text(&text.replace(';', line_end)).unwrap_err();
        assert_eq!(lines(error.diagnostics()), [1, 3, 7, 10]);
        assert_eq!(lines(error.warnings()), [9]);
    }
}

#[test]
fn what_is_skipped_or_guessed_is_a_warning() {
    let cases: [(&str, &[&str]); 5] = [
        ("PRIMITIVE; RADUIS 2", &["`RADUIS`", "did you mean `RADIUS`"]),
        ("LIGHT; PRIMITVE; LOC 1 1 1", &["`PRIMITVE`", "did you mean `PRIMITIVE`"]),
        ("PRIMITIVE; MATERIAL glas; MATERIAL; NAME glass", &["`glas`", "DEFAULT", "`glass`"]),
        ("LIGHT; HALF 0", &["HALF 0", "no light"]),
        ("CAMERA; CAMERA", &["more than one CAMERA"]),
    ];
    for (text, parts) in cases {
        let scene = try_scene(text, &[]).unwrap();
        assert_eq!(lines(scene.warnings()), [2], "{text}");
        assert_mentions(scene.warnings()[0].message(), parts);
    }
}

#[test]
fn what_is_not_a_scene_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let missing = Scene::open(folder.path().join("lost.rt")).unwrap_err();
    assert_eq!(missing.kind(), ErrorKind::Io);
    assert_mentions(missing, &["lost.rt", "cannot read"]);
    assert_mentions(Scene::open(folder.path()).unwrap_err(), &["folder"]);
    assert_mentions(Scene::from_text("").unwrap_err(), &["not a scene"]);
    assert_mentions(Scene::open("demo:galery").unwrap_err(), &["demo:gallery"]);
}

#[test]
fn a_model_is_found_beside_the_scenes_folder() {
    let folder = tempfile::tempdir().unwrap();
    let scenes = folder.path().join("scenes");
    std::fs::create_dir_all(scenes.join("objects")).unwrap();
    std::fs::write(scenes.join("objects/one face.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3").unwrap();
    std::fs::write(scenes.join("room"), "OBJECT\n\tFILE ./scenes/objects/one face.obj").unwrap();
    assert_eq!(Scene::open(scenes.join("room")).unwrap().info().triangles, 1);
}

#[test]
fn a_damaged_scene_is_drawn_or_refused_but_never_panics() {
    let mut dice = fastrand::Rng::with_seed(1);
    let mut drawn = 0;
    for _ in 0..500 {
        let mut bytes = PLAIN.as_bytes().to_vec();
        for _ in 0..3 {
            let at = dice.usize(..bytes.len());
            bytes[at] = dice.choice(*b"\r\n\0\xFF\xC3 #-.e09").unwrap();
        }
        match Scene::from_files("scene", [("scene", &bytes[..])]) {
            Ok(scene) => {
                assert!(draw(&scene, &sized(4, 4)).to_linear().iter().all(|value| value.is_finite()));
                drawn += 1;
            }
            Err(error) => assert_mentions(error, &["scene"]),
        }
    }
    assert!(drawn > 50, "only {drawn} scenes reached the renderer");
}

#[test]
fn a_glowing_material_has_no_other_colour_unless_it_is_given_one() {
    let lamp = scene("AMBIENT FFFFFF; MATERIAL; NAME DEFAULT; EMIT 004000; PRIMITIVE");
    assert_eq!(centre(&draw(&lamp, &sized(9, 9)))[..3], [0, 0x40, 0]);
}
