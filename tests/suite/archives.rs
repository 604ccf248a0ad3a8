//! Models in gzip and ZIP files, and formats that are only named.

use image::ImageFormat;
use rushlight::{ErrorKind, Quota, Scene};

use crate::support::archives::{gzip, zip};
use crate::support::gltf::{RED, encode};
use crate::support::meshes::Mesh;
use crate::support::{albedo_at, assert_mentions, open_first};

const CARD: &[u8] = b"mtllib m.mtl\nusemtl a\nv 0 0 0\nv 2 0 0\nv 0 2 0\nvt 0 0\nf 1/1 2/1 3/1";

pub fn zipped_card() -> Vec<u8> {
    zip(&[
        ("__MACOSX/source/._m.obj", &[0; 999]),
        ("source/m.obj", CARD),
        ("source/M.MTL", b"newmtl a\nmap_Kd C:\\art\\red.png"),
        ("textures/Red.png", &encode(1, &[RED], ImageFormat::Png)),
    ])
}

#[test]
fn a_packed_model_finds_its_files() {
    let gzipped = [("m.OBJ.GZ", &gzip(CARD)[..]), ("m.mtl.gz", &gzip(b"newmtl a\nKd 1 0 0"))];
    for files in [
        &gzipped[..],
        &[("card.zip", &zipped_card())],
        &[("scene", b"OBJECT\nFILE card.zip"), ("card.zip", &zipped_card())],
    ] {
        let scene = open_first(files).unwrap();
        assert_eq!((albedo_at(&scene, [0.5, 0.5]), scene.warnings()), (RED, &[][..]));
        assert_eq!(
            scene.files().iter().map(|path| path.to_str().unwrap()).collect::<Vec<_>>(),
            files.iter().map(|file| file.0).collect::<Vec<_>>()
        );
    }
}

#[test]
fn an_archive_reaches_nothing_outside_itself() {
    let archive = zip(&[("m.obj", &[b"mtllib ../m.mtl\n", CARD].concat())]);
    let scene = open_first(&[("a.zip", &archive), ("m.mtl", b"newmtl a\nKd 1 0 0")]).unwrap();
    assert_eq!(scene.files().len(), 1);
    assert_mentions(&scene.warnings()[0], &["cannot find", "a.zip/m.obj"]);
}

#[test]
fn of_several_models_in_an_archive_the_largest_is_drawn() {
    let archive = zip(&[
        ("a.obj", Mesh::cube().obj().as_bytes()),
        ("b.obj", Mesh::ball(2).obj().as_bytes()),
        ("c.step", b""),
    ]);
    let scene = open_first(&[("parts.zip", &archive)]).unwrap();
    assert_eq!(scene.info().triangles, Mesh::ball(2).triangles.len() as u64);
    assert_mentions(&scene.warnings()[0], &["2 models", "b.obj"]);
}

#[test]
fn what_cannot_be_read_is_named_with_what_to_do() {
    let whole = gzip(Mesh::cube().obj().as_bytes());
    for (name, content, parts) in [
        ("a.STP", &b"ISO-10303-21;"[..], ["STEP", "3MF"]),
        ("a.usdc.gz", b"", ["USD", "glTF"]),
        ("a.dae", b"", ["Collada", "Blender"]),
        ("a.gltf", br#"{"asset": {"version": "1.0"}, "meshes": {"box": {}}}"#, ["glTF 1.0", "glTF 2.0"]),
        ("a.glb", b"glTF\x01\0\0\0\x0C\0\0\0", ["glTF 1.0", "glTF 2.0"]),
        ("a.zip", &zip(&[("cad/b.iges", b"")]), ["b.iges", "IGES"]),
        ("a.zip", &zip(&[("notes.txt", b"")]), ["no model", "OBJ"]),
        ("a.zip", &zip(&[("b.zip", b"")]), ["b.zip", "inside another"]),
        ("a.zip", &zipped_card()[..300], ["cut short", "ZIP"]),
        ("a.obj.gz", &whole[..whole.len() - 9], ["cannot read", "cut short"]),
    ] {
        assert_mentions(open_first(&[(name, content)]).unwrap_err(), &[name, parts[0], parts[1]]);
    }
}

#[test]
fn an_archive_that_unpacks_to_far_too_much_is_refused() {
    // The members of a gzip file are joined, so this is 200 MiB.
    let bomb = gzip(&[b' '; 1 << 20]).repeat(200);
    assert_mentions(open_first(&[("m.obj.gz", &bomb)]).unwrap_err(), &["m.obj.gz", "limit of 8"]);
    let limited = Scene::from_files_limited(
        "m.obj.gz",
        vec![("m.obj.gz".into(), bomb)],
        Quota::default().max_memory(1),
    );
    assert_eq!(limited.unwrap_err().kind(), ErrorKind::OutOfMemory);

    let mut archive = zip(&[("3D/3dmodel.model", b"<model/>")]);
    let listed = archive.windows(4).rposition(|signature| signature == b"PK\x01\x02").unwrap();
    archive[listed + 24..][..4].copy_from_slice(&2_000_000_000_u32.to_le_bytes());
    assert_mentions(open_first(&[("m.3mf", &archive)]).unwrap_err(), &["m.3mf", "limit of 64 MiB"]);
}

#[cfg(feature = "commands")]
#[test]
fn a_folder_batch_says_what_it_passed_over() {
    use crate::support::folder::{Folder, text};

    let (folder, cube) = (Folder::new(), Mesh::cube().obj());
    std::fs::create_dir(folder.path("in")).unwrap();
    for (name, content) in [
        ("a.obj", cube.clone().into_bytes()),
        ("a.zip", zipped_card()),
        ("b.obj.gz", gzip(cube.as_bytes())),
        ("letters.zip", zip(&[("one.txt", b"")])),
        ("c.step", vec![]),
        ("notes.txt", vec![]),
        ("wood.jpg", vec![]),
    ] {
        std::fs::write(folder.path("in").join(name), content).unwrap();
    }
    let said = text(&folder.run("render in --size 8x8 -o out/", 0).stderr);
    assert_mentions(
        &said,
        &[
            "passed over c.step: STEP",
            "passed over letters.zip: no model",
            "passed over notes.txt",
            "wrote 3 files",
        ],
    );
    assert!(
        !said.contains("wood")
            && ["a", "a.zip", "b"].iter().all(|name| folder.path(&format!("out/{name}.png")).exists())
    );
}
