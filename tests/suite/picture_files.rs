//! Writing pictures and reading them back.

use rushlight::{Pass, Picture, PictureFormat, Scene, Settings};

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
fn a_tone_mapped_picture_is_compared_with_a_file_of_floats_pixel_for_pixel() {
    let picture = picture(sized(37, 21).exposure(1.0));
    assert_eq!(read_back(&picture, "a.npy").compare(&picture, 0.0).unwrap().pixels, 0);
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

#[test]
fn webp_holds_the_very_bytes_still_or_moving() {
    use image::AnimationDecoder;

    let (scene, folder) = (Scene::open("demo:cube").unwrap(), tempfile::tempdir().unwrap());
    let frames = [0, 1, 2]
        .map(|frame| draw(&scene, &sized(33, 21).samples(4).transparent(true).turntable(3).frame(frame)));
    let still = frames[0].encode(PictureFormat::Webp).unwrap();
    assert!(image::load_from_memory(&still).unwrap().into_rgba8().into_raw() == frames[0].to_rgba8());

    let mut movie = rushlight::Movie::create(folder.path().join("a.webp"), 3, 30.0).unwrap();
    frames.iter().for_each(|frame| movie.add(frame).unwrap());
    movie.finish().unwrap();
    let file = std::io::Cursor::new(std::fs::read(folder.path().join("a.webp")).unwrap());
    let read = image::codecs::webp::WebPDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
    assert_eq!(read.iter().map(|frame| frame.delay().numer_denom_ms().0).collect::<Vec<_>>(), [33, 34, 33]);
    assert!(read.iter().zip(&frames).all(|(read, drawn)| **read.buffer() == drawn.to_rgba8()));
}

#[test]
fn an_exr_is_compressed_and_has_its_windows_and_its_z() {
    let (scene, depths) =
        (Scene::open("demo:cube").unwrap(), sized(64, 48).pass(Pass::Depth).z_channel(true));
    let file = |settings| draw(&scene, &settings).encode(PictureFormat::Exr).unwrap();
    let header = |file: &[u8]| exr::meta::MetaData::read_from_buffered(file, true).unwrap().headers.remove(0);
    let (whole, parts) = (
        file(depths.clone()),
        [(0, 40), (40, 24)].map(|(x, width)| file(depths.clone().region(x, 0, width, 48))),
    );
    assert!(whole.len() < 64 * 48 * 4 / 2);
    assert_eq!(
        header(&whole).channels.list.iter().map(|channel| channel.name.to_string()).collect::<Vec<_>>(),
        ["Z"]
    );
    assert_eq!(Picture::from_file("a.exr", &whole).unwrap().to_linear(), draw(&scene, &depths).to_linear());
    let (data, display) =
        (header(&parts[1]).data_window(), header(&parts[1]).shared_attributes.display_window);
    assert_eq!((data.position.0, data.size.0, display.position.0, display.size.0), (40, 24, 0, 64));
    let merged = Picture::merge(&parts.map(|part| Picture::from_file("a.exr", &part).unwrap())).unwrap();
    assert!(merged.encode(PictureFormat::Exr).unwrap() == whole);
}
