//! Reading Tiled's maps.

use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rushlight::stage::{Shape, Sightlines};
use rushlight::{Result, Scene, Settings};
use serde_json::json;

use crate::support::pixels::pixels;
use crate::support::{assert_mentions, draw, open_first};

/// Two tiles of 2×2 pixels, whose reds are 10 to 40 and 50 to 80, row by row.
const SHEET: &[u8] = b"P2 4 2 255 10 20 50 60 30 40 70 80 ";
const SET: &str = r#"name="set" tilewidth="2" tileheight="2"><image source="sheet.ppm"/>"#;

fn tmx(tiles: &str, layers: &str) -> String {
    format!(
        r#"<?xml version="1.0"?><map orientation="orthogonal" width="2" height="1" tilewidth="2" tileheight="2">
        <tileset firstgid="1" {SET}{tiles}</tileset>{layers}</map>"#
    )
}

fn layer(attributes: &str, data: &str) -> String {
    format!(r#"<layer width="2" height="1" {attributes}><data encoding="csv">{data}</data></layer>"#)
}

fn open(name: &str, text: &str, others: &[(&str, &[u8])]) -> Result<Scene> {
    open_first(&[&[(name, text.as_bytes()), ("sheet.ppm", SHEET)], others].concat())
}

fn reds_at(scene: &Scene, frame: u64) -> Vec<u8> {
    pixels(&draw(scene, &Settings::default().frame(frame).fps(10.0))).iter().map(|[red, ..]| *red).collect()
}

fn reds(text: &str) -> Vec<u8> {
    reds_at(&open("a.tmx", text, &[]).unwrap(), 0)
}

#[test]
fn every_encoding_gives_the_same_cells() {
    let (bytes, expected) = ([2_u32, 1].map(u32::to_le_bytes).concat(), [50, 60, 10, 20, 70, 80, 30, 40]);
    let (mut zlib, mut gzip) = (
        flate2::write::ZlibEncoder::new(Vec::new(), Default::default()),
        flate2::write::GzEncoder::new(Vec::new(), Default::default()),
    );
    zlib.write_all(&bytes).and(gzip.write_all(&bytes)).unwrap();
    let zstd = ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest);
    for (compression, packed) in
        [("", bytes), ("zlib", zlib.finish().unwrap()), ("gzip", gzip.finish().unwrap()), ("zstd", zstd)]
    {
        let data = format!(
            r#"<data encoding="base64" compression="{compression}">{}{}</data>"#,
            "\r\n ",
            BASE64_STANDARD.encode(packed)
        );
        assert_eq!(
            reds(&tmx("", &format!(r#"<layer width="2" height="1">{data}</layer>"#))),
            expected,
            "{compression}"
        );
    }
    assert_eq!(reds(&tmx("", &layer("", "\n2,\n1\n"))), expected);
    assert_eq!(
        reds(&tmx("", r#"<layer width="2" height="1"><data><tile gid="2"/><tile gid="1"/></data></layer>"#)),
        expected
    );
    let chunk = |x, cell| format!(r#"<chunk x="{x}" y="-3" width="1" height="1">{cell}</chunk>"#);
    assert_eq!(
        reds(&tmx("", &layer("", &(chunk(-1, 2) + &chunk(0, 1)))).replace("<map ", r#"<map infinite="1" "#)),
        expected
    );

    let map = json!({"orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 2, "tileheight": 2,
        "tilesets": [{"firstgid": 7, "source": "sets/a.tsx"}], "layers": [{"type": "tilelayer", "width": 2, "height": 1, "data": [8, 7]}]});
    let set = format!("<tileset {SET}</tileset>").replace("sheet", "../sheet");
    for name in ["a.tmj", "a.JSON"] {
        assert_eq!(
            reds_at(&open(name, &map.to_string(), &[("sets/a.tsx", set.as_bytes())]).unwrap(), 0),
            expected
        );
    }
}

#[test]
fn tiles_flip_and_take_turns() {
    let turned = [
        (4, [20, 10, 40, 30]),
        (2, [30, 40, 10, 20]),
        (1, [10, 30, 20, 40]),
        (5, [30, 10, 40, 20]),
        (3, [20, 40, 10, 30]),
    ];
    for (flips, expected) in turned {
        let found = reds(&tmx("", &layer("", &format!("{},0", 1_u32 | flips << 29))));
        assert_eq!([0, 1, 4, 5].map(|at| found[at]), expected, "{flips}");
    }
    let animation = r#"<tile id="0"><animation><frame tileid="0" duration="200"/><frame tileid="1" duration="200"/></animation></tile>"#;
    let object = r#"<objectgroup><object gid="1" x="2" y="2"/></objectgroup>"#;
    let scene = open("a.tmx", &tmx(animation, &(layer("", "1,0") + object)), &[]).unwrap();
    assert_eq!(
        [1, 2, 4].map(|frame| reds_at(&scene, frame)).map(|reds| [reds[0], reds[2]]),
        [[10; 2], [50; 2], [10; 2]]
    );
}

#[test]
fn layers_keep_their_order_and_take_on_their_groups() {
    let object = r#"<objectgroup><object gid="2" x="0" y="2" width="4" height="2"/></objectgroup>"#;
    assert_eq!(reds(&tmx("", &(layer("", "1,1") + object + &layer("", "0,1"))))[..4], [50, 50, 10, 20]);
    let group = format!(
        r#"<group offsetx="1" opacity="0.5">{}{}</group>"#,
        layer(r#"offsetx="1""#, "2,0"),
        layer(r#"visible="0""#, "1,1")
    );
    assert_eq!(reds(&tmx("", &group))[..4], [0, 0, 25, 30]);
    assert_eq!(
        reds(&tmx(
            "",
            r#"<imagelayer offsetx="1" repeatx="1"><image source="sheet.ppm" trans="141414"/></imagelayer>"#
        ))[..4],
        [60, 10, 0, 50]
    );
}

#[test]
fn shapes_become_occluders_and_lights() {
    let collision =
        r#"<tile id="1"><objectgroup><object x="1" y="0" width="1" height="2"/></objectgroup></tile>"#;
    let hit = |layers: String| {
        let scene = open("a.tmx", &tmx(collision, &layers), &[]).unwrap();
        Sightlines::new(scene.stage().unwrap())
            .unwrap()
            .first_hit([-1.0, 1.0], [1.0, 0.0])
            .map(|hit| hit.point[0])
    };
    let layers =
        [layer("", "1,1"), layer("", "1,2"), layer("", "1,2147483650"), layer(r#"name="Walls""#, "1,0")];
    assert_eq!(layers.map(hit), [None, Some(3.0), Some(2.0), Some(0.0)]);

    let objects = r##"<objectgroup name="collision"><properties><property name="Height" value="9"/></properties>
        <object x="4" y="6" width="2" height="2"><ellipse/></object><object x="1" y="1" rotation="90"><polyline points="0,0 5,0"/></object></objectgroup>
        <objectgroup><object type="Trigger" width="5" height="5"/><object template="lamp.tx" x="3" y="4"/></objectgroup>"##;
    let lamp = br##"<template><object class="Light"><properties><property name="color" value="#ffff0000"/></properties><point/></object></template>"##;
    let scene =
        open("a.tmx", &tmx("", &(layer("", "1,1") + objects)), &[("lamp.tx", lamp), ("sheet_n.ppm", SHEET)])
            .unwrap();
    let stage = scene.stage().unwrap();
    let occluders =
        Vec::from_iter(stage.occluders.iter().map(|own| (own.shape.clone(), own.position, own.height)));
    assert_eq!(
        occluders,
        [(Shape::Line(vec![[0.0; 2], [0.0, 5.0]]), [1.0; 2], 9.0), (Shape::Circle(1.0), [5.0, 7.0], 9.0)]
    );
    assert_eq!(
        (stage.lights.len(), stage.lights[0].position, stage.lights[0].colour),
        (1, [3.0, 4.0], [1.0, 0.0, 0.0])
    );
    assert!(stage.maps[0].tileset().tiles[&1].normal_map.is_some());
}

#[test]
fn each_fault_is_named() {
    let good = tmx("", &layer(r#"name="ground""#, "1,2"));
    for (from, to, parts) in [
        (
            r#"firstgid="1""#,
            r#"firstgid="1" source="gone.tsx""#,
            &["cannot find the tile set `gone.tsx`"][..],
        ),
        ("sheet.ppm", "gone.png", &["tile set `set`", "cannot find the picture `gone.png`"]),
        ("1,2", "1,3", &["layer `ground`", "column 1 of row 0", "3 is out of range"]),
        ("1,2", "1", &["should have 2 cells, and has 1"]),
        ("orthogonal", "isometric", &["is isometric", "only orthogonal"]),
        (r#"<layer width="2" height="1""#, r#"<layer width="90000" height="90000""#, &["past the limit"]),
        ("</map>", "", &["cut short"]),
        (&good, " \n", &["it is empty"]),
    ] {
        assert_mentions(open("a.tmx", &good.replace(from, to), &[]).unwrap_err(), parts);
    }
}
