//! Pictures against the checksums in `tests/files/checksums.txt`, which hold on every system and processor.
//!
//! `RUSHLIGHT_BLESS=1` rewrites that file. `RUSHLIGHT_DUMP=FOLDER` writes the pictures and the glTF scenes there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use rushlight::{
    Demo, Environment, Lens, Pass, PointShape, PointSize, Quality, Renderer, Scene, Settings, Shading,
};
use twox_hash::XxHash3_64;

use crate::support::gltf::ENGINES;
use crate::support::meshes::Mesh;
use crate::support::{models, scene, sized, workshop};

const HEADING: &str =
    "# picture, checksum of its bytes, checksum of its floats; see tests/suite/checksums.rs\n";

#[derive(Default)]
struct Checksums {
    renderer: Renderer,
    rows: BTreeMap<String, String>,
    dump: Option<PathBuf>,
}

impl Checksums {
    fn add(&mut self, name: String, scene: &Scene, settings: &Settings) {
        let picture = self.renderer.render(scene, settings).expect(&name);
        let floats: Vec<u8> = picture.to_linear().into_iter().flat_map(f32::to_le_bytes).collect();
        let [bytes, floats] = [picture.to_rgba8(), floats].map(|data| XxHash3_64::oneshot(&data));
        if let Some(folder) = &self.dump {
            picture.save(folder.join(format!("{name}.png"))).unwrap();
        }
        assert!(self.rows.insert(name, format!("{bytes:016x} {floats:016x}")).is_none());
    }

    fn add_engines(&mut self, name: &str, scene: &Scene, settings: &Settings) {
        for engine in ENGINES {
            self.add(format!("{name}.{engine}"), scene, &settings.clone().engine(engine));
        }
    }

    fn add_engines_and_passes(&mut self, name: &str, scene: &Scene, settings: &Settings) {
        self.add_engines(name, scene, settings);
        let depth = scene.stage().is_none().then_some(Pass::Depth);
        for pass in depth.into_iter().chain([Pass::Normal, Pass::Mask, Pass::Albedo]) {
            self.add_engines(&format!("{name}.{pass:?}").to_lowercase(), scene, &settings.clone().pass(pass));
        }
    }

    fn add_demos(&mut self) {
        let settings = sized(161, 91).samples(4).frame(7);
        let open = |name: &str| Scene::open(format!("demo:{name}")).unwrap();
        for demo in Demo::all() {
            self.add_engines_and_passes(&format!("demo-{}", demo.name()), &open(demo.name()), &settings);
        }
        self.add("demo-cornell-denoised.path".into(), &open("cornell"), &settings.clone().denoise(true));
        self.add_engines("demo-gallery-aperture", &open("gallery"), &settings.clone().aperture(0.2));
        let drawing =
            settings.samples(1).wireframe(true).shading(Shading::Flat).ortho(true).transparent(true);
        self.add_engines("demo-chess-wireframe", &open("chess"), &drawing);
    }

    fn add_built_scene(&mut self) {
        let (scene, camera) = (workshop::scene(), workshop::camera(1.0));
        let settings = Settings::default().samples(4).shadows(true).seen_by(camera);
        self.add_engines_and_passes("workshop", &scene, &settings);
        for pass in [Pass::Position, Pass::Id, Pass::Uv] {
            self.add_engines(
                &format!("workshop.{pass:?}").to_lowercase(),
                &scene,
                &settings.clone().pass(pass),
            );
        }
        for (name, camera) in [
            ("barrel", camera.with_lens(Lens::Pinhole, &[-0.3, 0.1, 0.002, 0.001])),
            ("fisheye", camera.with_lens(Lens::Fisheye, &[0.1, 0.0, 0.0, 0.0])),
            ("panorama", camera.with_lens(Lens::Panorama, &[])),
            ("clipped", camera.with_range(5.5, 7.5)),
        ] {
            self.add_engines(&format!("workshop-{name}"), &scene, &settings.clone().seen_by(camera.unwrap()));
        }
    }

    fn add_scans(&mut self) {
        let (settings, open) =
            (sized(128, 96).samples(4), |name| Scene::open(format!("tests/files/scans/{name}")).unwrap());
        self.add_engines_and_passes("splats", &open("ring.ply"), &settings);
        let coloured = settings
            .clone()
            .size(160, 144)
            .colour_by("intensity")
            .colour_bar(true)
            .point_size(PointSize::Units(1.2));
        for (name, shape) in [("discs", PointShape::Disc), ("spheres", PointShape::Sphere)] {
            self.add_engines(
                &format!("points-{name}"),
                &open("grid.laz"),
                &coloured.clone().point_shape(shape),
            );
        }
        self.add_engines(
            "demo-chess-edges",
            &Scene::open("demo:chess").unwrap(),
            &settings.edges(true).colour_by("height"),
        );
    }

    fn add_models(&mut self) {
        let settings = sized(128, 96).samples(4);
        for model in models::all() {
            let name = format!("gltf-{}", model.name);
            self.add_engines_and_passes(&name, &model.gltf.scene(), &(model.options)(settings.clone()));
            if let Some(folder) = &self.dump {
                fs::write(folder.join(format!("{name}.glb")), model.gltf.glb()).unwrap();
            }
        }
        let ball = Scene::from_files("m.obj", [("m.obj", Mesh::ball(2).obj().as_bytes())]).unwrap();
        self.add_engines_and_passes("obj-ball", &ball, &settings);

        let product = scene(
            "CAMERA; LOC 0 -12 4; MATERIAL; NAME glass; DIFFUSE FFB0A0; ROUGHNESS 0; REFRACT 1; \
            MATERIAL; NAME DEFAULT; DIFFUSE 3070C0; ROUGHNESS 0.4; \
            PRIMITIVE; LOC -1.1 0 0; MATERIAL glass; PRIMITIVE; TYPE box; SIZE 2; LOC 1.3 1 0",
        );
        let grounded = settings.ground(true).background([255; 3]);
        for (name, settings) in [
            ("mirrored", grounded.clone().ground_reflection(0.4).environment(Environment::soft_studio())),
            (
                "cut-out",
                grounded.clone().transparent(true).glass_alpha(true).environment(Environment::dark_studio()),
            ),
            ("sunny", grounded.quality(Quality::Good).environment(Environment::sky(30.0, 70.0).unwrap())),
        ] {
            self.add_engines(&format!("ground-{name}"), &product, &settings);
        }
    }
}

#[test]
fn every_picture_has_its_committed_checksums() {
    let dump = env::var_os("RUSHLIGHT_DUMP").map(PathBuf::from);
    dump.iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
    let mut found = Checksums { dump, ..Checksums::default() };
    found.add_demos();
    found.add_models();
    found.add_built_scene();
    found.add_scans();

    let file = Path::new("tests/files/checksums.txt");
    if env::var_os("RUSHLIGHT_BLESS").is_some() {
        let rows: String = found.rows.iter().map(|(name, sums)| format!("{name} {sums}\n")).collect();
        fs::write(file, HEADING.to_owned() + &rows).unwrap();
    }
    let text = fs::read_to_string(file).unwrap();
    let rows = text.lines().filter(|line| !line.starts_with('#'));
    let committed: BTreeMap<_, _> = rows.map(|row| row.split_once(' ').unwrap()).collect();
    let names: BTreeSet<_> = found.rows.keys().map(String::as_str).chain(committed.keys().copied()).collect();
    let difference = |name: &str| {
        let cause = match (found.rows.get(name), committed.get(name)) {
            (Some(found), Some(committed)) if found == committed => return None,
            (Some(found), Some(committed)) if found[..16] == committed[..16] => "only the floats differ",
            (Some(_), Some(_)) => "the bytes differ",
            (Some(_), None) => "it has no checksums",
            (None, _) => "it is no longer drawn",
        };
        Some(format!("{name}: {cause}\n"))
    };
    let differences: String = names.into_iter().filter_map(difference).collect();
    assert!(
        differences.is_empty(),
        "\n{differences}Look at them with RUSHLIGHT_DUMP=FOLDER, and accept them with RUSHLIGHT_BLESS=1."
    );
}
