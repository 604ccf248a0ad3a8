//! 3MF files, and the projects of slicers.

use image::ImageFormat;
use rushlight::{Result, Scene};

use crate::support::archives::zip;
use crate::support::gltf::{BLUE, GREEN, RED, encode};
use crate::support::meshes::Mesh;
use crate::support::{albedo_at, assert_mentions, assert_near, draw, open_first, sized};

pub const MODEL: &str = include_str!("../files/painted.model");
const INSIDE: [f64; 2] = [1.0, 1.0];

/// With a picture that is green at its top left, and clear at its top right.
pub fn archive(model: &[u8], others: &[(&str, &[u8])]) -> Vec<u8> {
    let picture = encode(2, &[GREEN, [0, 0, 255, 0], BLUE, BLUE], ImageFormat::Png);
    let links = br#"<Relationships><Relationship Type="http://example.org/3dmodel" Target="/3D/Main.model"/></Relationships>"#;
    zip(&[&[("_rels/.rels", &links[..]), ("3D/main.model", model), ("3D/my map.png", &picture)], others]
        .concat())
}

fn open(model: &str, others: &[(&str, &str)]) -> Result<Scene> {
    let others: Vec<_> = others.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
    open_first(&[("m.3mf", &archive(model.as_bytes(), &others))])
}

fn with_triangle(attributes: &str) -> String {
    MODEL.replace("v3=\"2\" ", &format!("v3=\"2\" {}", attributes.replace('\'', "\"")))
}

#[test]
fn items_and_components_place_their_objects() {
    let info = open(MODEL, &[]).unwrap().info();
    assert_eq!(
        (info.triangles, info.bounds, info.unit),
        (2, Some(([-5.0, 0.0, -3.0], [4.0, 4.0, -3.0])), Some(0.0254))
    );
    let nodes: Vec<_> =
        info.nodes.iter().map(|node| (node.name.as_deref().unwrap(), node.parent, node.triangles)).collect();
    assert_eq!(nodes, [("pair", None, 0), ("tile", Some(0), 1), ("tile", Some(0), 1)]);
    assert_eq!((info.materials, info.is_closed), (vec!["Red & bright".to_owned()], false));
}

#[test]
fn every_kind_of_property_gives_its_colour() {
    for (attributes, colour) in [
        ("", RED),
        ("p1='1'", [0, 0, 255, 102]),
        ("pid='2' p1='0'", GREEN),
        ("pid='2' p1='1'", [255; 4]),
        ("pid='4' p1='0'", GREEN),
        // Without layers, a picture's alpha does not count.
        ("pid='4' p1='1'", BLUE),
        // Three quarters and a quarter of linear light.
        ("pid='5' p1='0'", [225, 0, 137, 255]),
        ("pid='6' p1='0'", RED),
        ("pid='7' p1='0'", [255, 188, 188, 255]),
    ] {
        let scene = open(&with_triangle(attributes), &[]).unwrap();
        assert_eq!((albedo_at(&scene, INSIDE), scene.warnings()), (colour, &[][..]), "{attributes}");
    }
    let metal = draw(
        &open(&with_triangle("pid='9' p1='0'"), &[]).unwrap(),
        &sized(9, 9).elevation(89.0).background([0; 3]),
    );
    assert!(
        metal.to_linear().chunks(3).all(|light| light[1] < 1e-3)
            && metal.to_linear().iter().any(|&light| light > 0.1)
    );
}

#[test]
fn harmless_defects_warn_and_others_name_their_cause() {
    let warning = |model: String| open(&model, &[]).unwrap().warnings()[0].clone();
    assert_mentions(warning(with_triangle("pid='2' p1='7'")), &["m.3mf", "property", "triangle 0"]);
    assert_mentions(warning(MODEL.replace("x=\"4\"", "x=\"4,5\"")), &["comma", "line 18"]);
    assert_mentions(warning(MODEL.replace("</mesh>", "<b:beamlattice/></mesh>")), &["beam"]);
    assert_mentions(
        warning(with_triangle("pid='4' p1='0'").replace("my%20", "lost ")),
        &["lost map.png", "cannot find"],
    );
    for (from, to, cause) in [
        ("v3=\"2\"", "v3=\"3\"", "index 3 is out of range"),
        ("<component objectid=\"10\"/>", "<component objectid=\"11\"/>", "cycle"),
        ("<component objectid=\"10\"/>", "<component objectid=\"1\" p:path=\"/gone.model\"/>", "gone.model"),
        ("item objectid=\"11\"", "item objectid=\"12\"", "no object 12"),
        (" 0 0 -3", " 0 0", "12 numbers"),
        ("inch", "cubit", "cubit"),
        ("</model>", "", "cut short"),
    ] {
        assert_mentions(open(&MODEL.replace(from, to), &[]).unwrap_err(), &["m.3mf", cause]);
    }
}

#[test]
fn components_that_multiply_are_refused_by_their_limit() {
    let double = |id: u32| {
        format!("<object id=\"{id}\">{}</object>", format!("<component objectid=\"{}\"/>", id - 1).repeat(2))
    };
    let model = MODEL.replace("</resources>", &((12..50).map(double).collect::<String>() + "</resources>"));
    assert_mentions(
        open(&model.replace("item objectid=\"11", "item objectid=\"49"), &[]).unwrap_err(),
        &["limit", "uses"],
    );
}

/// An object of cubes of side 2, with these centres along x. The first triangle gets these attributes.
fn cubes(id: u32, centres: &[f64], attributes: &str) -> String {
    let (cube, mut vertices, mut triangles) = (Mesh::cube(), String::new(), String::new());
    for (number, centre) in centres.iter().enumerate() {
        vertices.extend(
            cube.points.iter().map(|at| format!("<vertex x='{}' y='{}' z='{}'/>", at.x + centre, at.y, at.z)),
        );
        let corners = cube.triangles.iter().map(|corners| corners.map(|vertex| vertex + 8 * number));
        triangles.extend(corners.map(|[a, b, c]| format!("<triangle v1='{a}' v2='{b}' v3='{c}'/>")));
    }
    format!(
        "<object id='{id}'><mesh>{vertices}{}</mesh></object>",
        triangles.replacen("/>", &format!(" {attributes}/>"), 1)
    )
}

fn part(objects: &str, item: u32) -> String {
    format!("<model><resources>{objects}</resources><build><item objectid='{item}'/></build></model>")
}

const PRUSA_COLOURS: (&str, &str) = (
    "Metadata/Slic3r_PE.config",
    "; extruder_colour = \"#FF0000\";\"\";\"#0000FF\"\r\n; filament_colour = #111111;#00FF00;#222222\r\n",
);

#[test]
fn a_slicer_project_shows_its_filaments_and_hides_its_modifiers() {
    let setting = |key: &str, value: &str| format!("<metadata key='{key}' value='{value}'/>");
    let volumes = [
        (0, "ModelPart", "0"),
        (12, "ModelPart", "3"),
        (24, "ParameterModifier", "1"),
        (36, "NegativeVolume", "1"),
    ];
    let volumes = volumes.map(|(first, kind, filament)| {
        format!(
            "<volume firstid='{first}' lastid='{}'>{}{}</volume>",
            first + 11,
            setting("volume_type", kind),
            setting("extruder", filament)
        )
    });
    let config = |id: u32, inside: String| {
        format!(
            "<config><object id='{id}'>{}{}{inside}</object></config>",
            setting("name", "Clip"),
            setting("extruder", "2")
        )
    };
    let prusa = open(
        &part(&cubes(1, &[0.0, 3.0, 6.0, 9.0], ""), 1),
        &[PRUSA_COLOURS, ("Metadata/Slic3r_PE_model.config", &config(1, volumes.concat()))],
    );

    let components: String =
        (1..5).map(|id| format!("<component p:path='/3D/Objects/a.model' objectid='{id}'/>")).collect();
    let meshes: String = (1..5).map(|id| cubes(id, &[f64::from(id - 1) * 3.0], "")).collect();
    let parts = format!(
        "<part id='1' subtype='normal_part'/><part id='2' subtype='normal_part'>{}</part><part id='3' subtype='modifier_part'/><part id='4' subtype='negative_part'/>",
        setting("extruder", "3")
    );
    let bambu = open(
        &part(&format!("<object id='2'><components>{components}</components></object>"), 2),
        &[
            ("3D/Objects/a.model", &part(&meshes, 1)),
            ("Metadata/model_settings.config", &config(2, parts)),
            (
                "Metadata/project_settings.config",
                r##"{"filament_colour": ["#FF0000", "#00FF00FF", "#0000FF"]}"##,
            ),
        ],
    );
    for scene in [prusa.unwrap(), bambu.unwrap()] {
        assert_eq!([0.0, 3.0, 6.0, 9.0].map(|x| albedo_at(&scene, [x, 0.1])), [GREEN, BLUE, [0; 4], [0; 4]]);
        assert_eq!((scene.info().nodes[0].name.as_deref(), scene.info().volume), (Some("Clip"), Some(16.0)));
        assert_mentions(&scene.warnings()[0], &["negative volumes"]);
    }
}

#[test]
fn paint_splits_triangles_as_the_slicers_do_and_leaves_a_mesh_closed() {
    let unpainted = |paint: &str| {
        with_triangle(&format!("slic3rpe:mmu_segmentation='{paint}'")).replace(" pid=\"1\" pindex=\"0\"", "")
    };
    let seen = |paint: &str| {
        let scene = open(&unpainted(paint), &[PRUSA_COLOURS]).unwrap();
        // Near each corner, and in the middle.
        [[0.4, 0.5], [3.0, 0.4], [0.4, 3.0], [1.5, 1.3]].map(|place| albedo_at(&scene, place))
    };
    assert_eq!([seen("8"), seen("0C")], [[GREEN; 4], [BLUE; 4]]);
    assert_eq!(seen("0C8483"), [BLUE, GREEN, RED, GREEN]);
    assert_eq!(seen("0C81"), [GREEN, BLUE, GREEN, BLUE]);
    assert_eq!(seen("0C846"), [RED, BLUE, RED, GREEN]);
    assert_mentions(&open(&unpainted("83"), &[PRUSA_COLOURS]).unwrap().warnings()[0], &["paint"]);

    let info =
        open(&part(&cubes(1, &[0.0], "paint_color='484830C843'"), 1), &[PRUSA_COLOURS]).unwrap().info();
    assert!(info.triangles > 18);
    assert_near(info.volume.unwrap(), 8.0, 1e-9);
}
