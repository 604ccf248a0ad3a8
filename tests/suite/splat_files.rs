//! Reading Gaussian splats. `tests/files/scans` has one capture in each format, as another program converted it.

use glam::{DQuat, DVec3};
use rushlight::{Picture, Scene};

use crate::support::archives::gzip;
use crate::support::pixels::{assert_identical, decibels, pixels};
use crate::support::splats::{Gaussian, ply, scene};
use crate::support::{assert_mentions, draw, open_first, sized};

fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("tests/files/scans/{name}")).unwrap()
}

fn picture(scene: &Scene) -> Picture {
    assert_eq!(scene.warnings(), []);
    draw(scene, &sized(96, 96))
}

#[track_caller]
fn assert_twins(name: &str, bytes: &[u8], original: &Scene, least: f64) {
    let twin = open_first(&[(name, bytes)]).unwrap();
    assert_eq!((twin.info().splats, twin.info().points), (original.info().splats, 0));
    let agreement = decibels(&pixels(&picture(&twin)), &pixels(&picture(original)));
    assert!(agreement > least, "{name}: {agreement} dB");
}

#[test]
fn each_formats_twin_gives_the_same_picture_up_to_its_rounding() {
    // The SOG file's 40 splats share 32 sets of harmonics.
    let original = open_first(&[("ring.ply", &file("ring.ply"))]).unwrap();
    for (name, least) in [
        ("ring.glb", 55.0),
        ("ring.compressed.ply", 45.0),
        ("ring.sog", 35.0),
        ("ring-3.spz", 38.0),
        ("ring-4.spz", 38.0),
    ] {
        assert_twins(name, &file(name), &original, least);
    }
    assert_twins("ring.ply.gz", &gzip(&file("ring.ply")), &original, 99.0);
}

#[test]
fn a_sog_opens_unpacked_too() {
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(file("ring.sog"))).unwrap();
    let folder = tempfile::tempdir().unwrap();
    archive.extract(folder.path()).unwrap();
    let [loose, bundled] = [folder.path().join("meta.json"), "tests/files/scans/ring.sog".into()]
        .map(|path| picture(&Scene::open(path).unwrap()));
    assert_identical(&loose, &bundled, "loose");
    std::fs::remove_file(folder.path().join("quats.webp")).unwrap();
    assert_mentions(
        Scene::open(folder.path().join("meta.json")).unwrap_err(),
        &["meta.json", "quats.webp", "missing"],
    );
}

/// Plump ones, whose look the coarse rotations of old formats change little.
fn plump() -> Vec<Gaussian> {
    let plump = |splat: Gaussian| Gaussian {
        scale: splat.scale * 0.5 + 0.1,
        rotation: splat.rotation * splat.rotation.w.signum(),
        ..splat
    };
    Gaussian::random(4, 60, 0).into_iter().map(plump).collect()
}

fn byte(value: f64) -> u8 {
    value.round() as u8
}

#[test]
fn text_and_splat_files_are_read() {
    let splats = plump();
    assert_twins("m.ply", &ply(&splats, true), &scene(&splats), 99.0);
    let record = |splat: &Gaussian| {
        let floats = [splat.centre, splat.scale]
            .into_iter()
            .flat_map(|vector| vector.as_vec3().to_array())
            .flat_map(f32::to_le_bytes);
        let (rgba, [x, y, z, w]) =
            ((splat.harmonics[0] * 0.282_094_8 + 0.5).extend(splat.opacity), splat.rotation.to_array());
        floats
            .chain((rgba * 255.0).to_array().map(byte))
            .chain([w, x, y, z].map(|part| byte(part * 128.0 + 128.0)))
    };
    assert_twins("m.splat", &splats.iter().flat_map(record).collect::<Vec<_>>(), &scene(&splats), 40.0);
}

#[test]
fn the_first_versions_of_spz_are_read() {
    let (splats, turn) = (plump(), DQuat::from_rotation_x(std::f64::consts::PI));
    for version in [1, 2] {
        let mut bytes = [&b"NGSP"[..], &[version, 0, 0, 0, 60, 0, 0, 0, 0, 12, 0, 0]].concat();
        for at in splats.iter().flat_map(|splat| (turn * splat.centre).to_array()) {
            match version {
                1 => bytes.extend(exr::prelude::f16::from_f64(at).to_le_bytes()),
                _ => bytes.extend(&((at * 4096.0).round() as i32).to_le_bytes()[..3]),
            }
        }
        bytes.extend(splats.iter().map(|splat| byte(splat.opacity * 255.0)));
        let vectors: [fn(&Gaussian, DQuat) -> DVec3; 3] = [
            |splat, _| (splat.harmonics[0] * 0.15 + 0.5) * 255.0,
            |splat, _| (splat.scale.map(f64::ln) + 10.0) * 16.0,
            |_, turned| (turned.xyz() * turned.w.signum() + 1.0) * 127.5,
        ];
        for vector in vectors {
            bytes.extend(
                splats.iter().flat_map(|splat| vector(splat, turn * splat.rotation).to_array().map(byte)),
            );
        }
        assert_twins("m.spz", &gzip(&bytes), &scene(&splats), 36.0);
    }
}

#[test]
fn the_first_version_of_sog_is_read() {
    let picture = |rgba: [u8; 4]| crate::support::gltf::encode(1, &[rgba], image::ImageFormat::WebP);
    let meta = br#"{
        "means": {"shape": [1, 3], "mins": [0, 0, -1], "maxs": [2, 1, 0], "files": ["l.webp", "u.webp"]},
        "scales": {"mins": [-3, -3, -3], "maxs": [-1, -1, -1], "files": ["l.webp"]},
        "quats": {"files": ["q.webp"]},
        "sh0": {"mins": [-1, -1, -1, -4], "maxs": [1, 1, 1, 1], "files": ["l.webp"]}}"#;
    let (ends, turn) = (picture([255, 0, 0, 255]), picture([128, 128, 128, 252]));
    let sog =
        open_first(&[("meta.json", meta), ("l.webp", &ends), ("u.webp", &ends), ("q.webp", &turn)]).unwrap();
    let twin = Gaussian {
        scale: DVec3::new(-1.0, -3.0, -3.0).exp(),
        harmonics: vec![DVec3::new(1.0, -1.0, -1.0)],
        ..Gaussian::round([2_f64.exp_m1(), 0.0, -1_f64.exp_m1()], 1.0, 1.0 / (1.0 + (-1_f64).exp()), [0.0; 3])
    };
    let settings = sized(48, 48).eye([6.0, 0.0, 1.0]).target(twin.centre.into());
    assert!(decibels(&pixels(&draw(&sog, &settings)), &pixels(&draw(&scene(&[twin]), &settings))) > 50.0);
}

#[test]
fn a_bad_splat_is_dropped_with_a_warning() {
    let good = Gaussian::random(1, 50, 1);
    let first = || good[0].clone();
    for (bad, cause) in [
        (Gaussian { centre: DVec3::NAN, ..first() }, "not finite"),
        (Gaussian { opacity: f64::NAN, ..first() }, "not finite"),
        (
            Gaussian { harmonics: vec![DVec3::ONE, DVec3::ONE, DVec3::INFINITY, DVec3::ONE], ..first() },
            "not finite",
        ),
        (Gaussian { rotation: DQuat::from_array([0.0; 4]), ..first() }, "no rotation"),
        (Gaussian { scale: DVec3::ZERO, ..first() }, "no size"),
        (Gaussian { scale: DVec3::INFINITY, ..first() }, "enormous size"),
        (Gaussian { scale: DVec3::new(1.0, 1e6, 1.0), ..first() }, "far larger than the whole"),
        (Gaussian { centre: DVec3::splat(1e30), ..first() }, "far away"),
    ] {
        let with_bad = scene(&[&good[..20], &[bad], &good[20..]].concat());
        assert_mentions(&with_bad.warnings()[0], &["m.ply", cause, "splat 20"]);
        assert_identical(&draw(&with_bad, &sized(96, 96)), &picture(&scene(&good)), cause);
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused_by_name() {
    for name in ["ring.ply", "ring.compressed.ply", "ring.glb", "ring.sog", "ring-3.spz", "ring-4.spz"] {
        let whole = file(name);
        assert_mentions(open_first(&[(name, &whole[..whole.len() - 30])]).unwrap_err(), &[name, "cut short"]);
    }
    assert_mentions(open_first(&[("m.splat", &[1; 70])]).unwrap_err(), &["m.splat", "cut short"]);
    let boastful = gzip(b"NGSP\x02\0\0\0\xFF\xFF\xFF\x7F\x03\x0C\0\0");
    assert_mentions(open_first(&[("m.spz", &boastful)]).unwrap_err(), &["counts more than it holds"]);
}

#[test]
fn a_splat_takes_less_than_its_floats() {
    for (degree, floats) in [(0, 14), (1, 23), (2, 38), (3, 59)] {
        assert!(scene(&Gaussian::random(1, 1000, degree)).memory() < 1000 * 4 * floats * 3 / 4);
    }
}
