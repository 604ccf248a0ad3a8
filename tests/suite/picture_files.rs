//! Writing pictures and reading them back.

use rushlight::{Pass, Picture, PictureFormat, Settings};

use crate::support::pixels::{count_differing, pixels};
use crate::support::{assert_mentions, draw, scene, sized};

fn picture(settings: Settings) -> Picture {
    draw(&scene("LIGHT; LOC 3 -6 4; INTENSITY 0.3; PRIMITIVE; RADIUS 2; LOC 1 0 1"), &settings)
}

fn read_back(picture: &Picture, name: &str) -> Picture {
    let folder = tempfile::tempdir().unwrap();
    picture.save(folder.path().join(name)).unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    let read = Picture::open(folder.path().join(name)).unwrap();
    assert_eq!((read.width(), read.height()), (picture.width(), picture.height()));
    read
}

#[test]
fn lossless_formats_keep_every_byte() {
    for pass in [Pass::Colour, Pass::Mask] {
        let picture = picture(sized(37, 21).samples(4).pass(pass));
        for name in ["a.png", "a.PNG", "a.ppm", "a.bmp", "a.exr", "a.npy"] {
            assert_eq!(
                count_differing(&pixels(&read_back(&picture, name)), &pixels(&picture), 0),
                0,
                "{name}"
            );
        }
    }
}

#[test]
fn jpeg_keeps_the_picture_roughly() {
    let picture = picture(sized(64, 48).samples(4));
    assert_eq!(count_differing(&pixels(&read_back(&picture, "a.jpg")), &pixels(&picture), 32), 0);
}

#[test]
fn alpha_is_kept_or_else_refused() {
    let picture = picture(sized(37, 21).samples(4).transparent(true));
    for name in ["a.png", "a.bmp", "a.exr", "a.npy"] {
        assert_eq!(count_differing(&pixels(&read_back(&picture, name)), &pixels(&picture), 0), 0, "{name}");
    }
    for format in [PictureFormat::Jpeg, PictureFormat::Ppm] {
        assert_mentions(picture.encode(format).unwrap_err(), &["transparency"]);
    }
}

#[test]
fn float_formats_keep_depths_and_normals_exactly() {
    for pass in [Pass::Depth, Pass::Normal] {
        let picture = picture(sized(37, 21).pass(pass));
        for name in ["a.exr", "a.npy"] {
            assert_eq!(read_back(&picture, name).compare(&picture, 0.0).unwrap().largest, 0.0, "{name}");
        }
    }
}

#[test]
fn an_npy_file_is_laid_out_as_numpy_expects() {
    for (pass, shape) in [(Pass::Depth, "(3, 5)"), (Pass::Colour, "(3, 5, 3)")] {
        let picture = picture(sized(5, 3).pass(pass));
        let file = picture.encode(PictureFormat::Npy).unwrap();
        let (header, data) = file.split_at(10 + usize::from(u16::from_le_bytes([file[8], file[9]])));
        assert!(
            header.starts_with(b"\x93NUMPY\x01\x00") && header.ends_with(b"\n") && header.len() % 64 == 0
        );
        assert_mentions(String::from_utf8_lossy(header), &["'<f4'", "'fortran_order': False", shape]);
        assert_eq!(data, picture.to_linear().into_iter().flat_map(f32::to_le_bytes).collect::<Vec<_>>());
    }
}

#[test]
fn a_file_cut_short_is_an_error() {
    let (folder, picture) = (tempfile::tempdir().unwrap(), picture(sized(37, 21)));
    for name in ["a.png", "a.ppm", "a.bmp", "a.exr", "a.npy"] {
        let file = picture.encode(PictureFormat::from_path(name).unwrap()).unwrap();
        for length in [0, 9, file.len() / 2] {
            std::fs::write(folder.path().join(name), &file[..length]).unwrap();
            assert_mentions(Picture::open(folder.path().join(name)).unwrap_err(), &[name]);
        }
    }
}
