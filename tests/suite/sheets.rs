//! Contact sheets.

use rushlight::{Pass, Renderer, Sheet};

use crate::support::meshes::Mesh;
use crate::support::pixels::{pixel, places};
use crate::support::{assert_mentions, draw, open_first, sized};

fn plank() -> rushlight::Scene {
    open_first(&[(
        "m.obj",
        Mesh::cube().mapped(|point| point * glam::DVec3::new(4.0, 1.0, 2.0)).obj().as_bytes(),
    )])
    .unwrap()
}

#[test]
fn the_views_of_one_model_have_one_scale_and_a_label_each() {
    let mut sheet = Sheet::new();
    sheet
        .add_views(
            &mut Renderer::new(),
            ("", &plank()),
            &["front", "Right", "top"],
            &sized(108, 108).ortho(true).pass(Pass::Mask),
        )
        .unwrap();
    let picture = sheet.to_picture(Some(3)).unwrap();
    for (cell, expected) in (0..).zip([100 * 25, 50 * 25, 100 * 50]) {
        let lit = |top: u32, rows| {
            places(108, rows).filter(|(x, y)| pixel(&picture, 109 * cell + x, top + y)[0] > 128).count()
        };
        assert!(lit(0, 108).abs_diff(expected) <= 100, "{cell}: {}", lit(0, 108));
        assert!(lit(108, picture.height() - 108) > 30);
    }
}

#[test]
fn pictures_keep_their_bytes_and_an_empty_sheet_is_an_error() {
    let mut sheet = Sheet::new();
    assert_mentions(sheet.to_picture(None).unwrap_err(), &["needs a picture"]);
    assert_mentions(
        sheet.add_views(&mut Renderer::new(), ("", &plank()), &["side"], &sized(8, 8)).unwrap_err(),
        &["side", "front"],
    );
    let own = draw(&plank(), &sized(40, 30).transparent(true));
    ["a", "ü", "日本", &"long".repeat(99)].into_iter().for_each(|label| sheet.add(label, &own));
    let picture = sheet.to_picture(None).unwrap();
    assert_eq!((picture.width(), picture.channels()), (81, 4));
    assert!(places(40, 30).all(|(x, y)| pixel(&picture, 41 + x, y) == pixel(&own, x, y)));
}

#[cfg(feature = "commands")]
#[test]
fn the_command_gives_each_input_a_row_and_goes_on_after_a_bad_one() {
    let folder = crate::support::folder::Folder::new();
    folder.write("a.obj", &Mesh::cube().obj());
    folder.write("bad.obj", "f 1 2 3");
    let output = folder.run("sheet a.obj bad.obj demo:cube --views front,top,-45:20 --size 50x40", 1);
    assert_mentions(crate::support::folder::text(&output.stderr), &["bad.obj", "wrote sheet.png (152x129)"]);
    folder.run("sheet a.obj --views above", 2);
}
