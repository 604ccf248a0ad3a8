//! Reading point clouds. The `grid` files of `tests/files/scans` were written by other programs.

use rushlight::{Pass, PointSize, Scene, Settings};

use crate::support::pixels::centre;
use crate::support::{assert_mentions, draw, open_first, sized};

/// The colour of the point that is seen from straight above this place.
fn colour_at(scene: &Scene, [x, y]: [f64; 2], more: impl Fn(Settings) -> Settings) -> [u8; 3] {
    let above = sized(9, 9)
        .eye([x, y, 103.0])
        .target([x, y, 0.0])
        .up([0.0, 1.0, 0.0])
        .fov(2.0)
        .point_size(PointSize::Pixels(5.0));
    let [rgb @ .., _] = centre(&draw(scene, &more(above.pass(Pass::Albedo))));
    rgb
}

fn names_of_values(scene: &Scene) -> Vec<String> {
    scene.info().values.into_iter().map(|(name, _)| name).collect()
}

#[test]
fn las_laz_and_pcd_have_their_places_colours_and_values() {
    for name in ["grid.las", "grid.laz", "grid-layered.laz", "grid.pcd", "grid-lzf.pcd"] {
        let (bytes, [x, y]) = (
            std::fs::read(format!("tests/files/scans/{name}")).unwrap(),
            if name.ends_with("pcd") { [0.0; 2] } else { [6e5, 5e6] },
        );
        let scene = open_first(&[(name, &bytes)]).unwrap();
        assert_eq!((scene.info().points, scene.warnings()), (100, &[][..]));
        assert_eq!(scene.info().bounds, Some(([x, y, 100.0], [x + 9.0, y + 9.0, 102.25])), "{name}");
        assert_eq!(scene.info().values[0], ("intensity".into(), [0.0, 990.0]));
        assert_eq!(colour_at(&scene, [x + 7.0, y + 2.0], |plain| plain), [175, 50, 200], "{name}");
        if x > 0.0 {
            assert_eq!(
                colour_at(&scene, [x + 7.0, y + 2.0], |plain| plain.colour_by("Classification")),
                [0xE0, 0x53, 0x3D]
            );
        }
        assert_mentions(
            open_first(&[(name, &bytes[..bytes.len() * 3 / 4])]).unwrap_err(),
            &[name, "cut short"],
        );
    }
}

#[test]
fn a_pcd_of_text_has_packed_colours_and_gaps() {
    let header = "# .PCD v0.7\r\nFIELDS x y z rgb _ normal_x normal_y normal_z curvature\r\nCOUNT 1 1 1 1 2 1 1 1 1\r\nWIDTH 3\r\nHEIGHT 1\r\nDATA ascii\r\n";
    let rows = format!(
        "1 2 100 {:e} 0 0 0 0 1 0.5\r\n\r\nnan nan nan 0 0 0 0 0 0 0\r\n3 2 100 {} 0 0 0 0 1 0.25",
        f32::from_bits(0x0A141E),
        0xFF28323C_u32
    );
    let scene = open_first(&[("m.PCD", (header.to_owned() + &rows).as_bytes())]).unwrap();
    assert_eq!((scene.info().points, scene.info().values), (2, vec![("curvature".into(), [0.25, 0.5])]));
    assert_eq!([1.0, 3.0].map(|x| colour_at(&scene, [x, 2.0], |plain| plain)), [[10, 20, 30], [40, 50, 60]]);
}

#[test]
fn tables_are_read_as_people_type_them() {
    for (name, text, values) in [
        ("m.xyz", "1.5 2 100 255 51 0\n3 4 101 0 0 9", &[][..]),
        ("m.xyz", "\u{FEFF}# a scan\r\n\r\n  1.5\t2 \t100 1.0 0.2 0.0 # first\r\n3\t4\t101 0 0 0.5\r\n", &[]),
        ("m.xyz", "1,5 2 100 255 51 0 0 0 1\r3 4 101 0 0 9 0,6 0 0,8", &[]),
        ("m.xyz", "1.5 2 100 0 0 1 65535 13107 0\n3 4 101 1 0 0 0 0 900", &[]),
        ("m.xyz", "//X,Y,Z,R,G,B,Scalar field\n2\n1.5,2,100,255,51,0,7\n3,4,101,0,0,9,8", &["Scalar field"]),
        ("m.pts", "1\n1.5 2 100 -1200 255 51 0\n1\n3 4 101 17 0 0 9\n", &["intensity"]),
        ("m.pts", "2\n1.5 2 100 12 255 51 0\n3 4 101 17 0 0 9\n", &["intensity"]),
        ("m.csv", "1.5, 2, 100, 255, 51, 0\n3, 4, 101, 0, 0, 9\n,,,,,\n", &[]),
        (
            "m.csv",
            "Site 4, north\n\nid,\"Note, short\",Z (m),X (m),Y (m),Red,Green,Blue\n1,\"a, b\",100,1.5,2,255,51,0\n2,,101,\"3\",4,0,0,9",
            &["id"],
        ),
        (
            "m.CSV",
            "Easting;Northing;Elevation;r;g;b\n1,5;2;100;255;51;0\n3;4;101;0;0;9\nNaN;NaN;NaN;0;0;0",
            &[],
        ),
    ] {
        let scene = open_first(&[(name, text.as_bytes())]).unwrap();
        assert_eq!(
            (scene.info().bounds, scene.warnings()),
            (Some(([1.5, 2.0, 100.0], [3.0, 4.0, 101.0])), &[][..]),
            "{text}"
        );
        assert_eq!(colour_at(&scene, [1.5, 2.0], |plain| plain), [255, 51, 0], "{text}");
        assert_eq!(names_of_values(&scene), values, "{text}");
    }
}

#[test]
fn what_is_wrong_with_a_table_is_named() {
    let warning =
        |name, text: &str| open_first(&[(name, text.as_bytes())]).unwrap().warnings()[0].to_string();
    assert_mentions(warning("m.xyz", "1 2 3\n4 5 6\n7 8"), &["m.xyz", "left out", "line 3"]);
    assert_mentions(warning("m.pts", "5\n1 2 3\n4 5 6"), &["cut short", "5 points"]);
    for text in ["2\nwater\nO 0 0 0\nH 1 0 0", "name,age\nA,3", ""] {
        assert_mentions(
            open_first(&[("m.xyz", text.as_bytes())]).unwrap_err(),
            &["m.xyz", "no table of points"],
        );
    }
}

#[cfg(feature = "commands")]
#[test]
fn a_folder_passes_over_tables_and_keeps_the_names_of_its_older_formats() {
    let folder = crate::support::folder::Folder::new();
    std::fs::create_dir(folder.path("in")).unwrap();
    for name in ["in/a.xyz", "in/prices.csv"] {
        folder.write(name, "1 2 3\n4 5 6");
    }
    folder.write("in/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    assert_mentions(
        crate::support::folder::text(&folder.run("render in --size 8x8 -o out/", 0).stderr),
        &["prices.csv", "named by itself"],
    );
    assert!(folder.path("out/a.png").is_file() && folder.path("out/a.xyz.png").is_file());
}

#[test]
fn a_heading_is_never_half_understood() {
    let open = |text: &str| open_first(&[("a.csv", text.as_bytes())]);
    for text in ["Point,Northing,Easting,Elev,Note\n7,2,1,3,a\n8,5,4,6,b", ",x,y,depth\n7,1,2,3\n8,4,5,6"] {
        assert_eq!(open(text).unwrap().info().bounds, Some(([1.0, 2.0, 3.0], [4.0, 5.0, 6.0])), "{text}");
    }
    assert_mentions(open("id,x,y,level\n7,1,2,3").unwrap_err(), &["names x and y, but no z"]);
}
