//! What is kept between frames never shows in a picture, and a move of the camera builds nothing.

use std::sync::Arc;

use fastrand::Rng;

use crate::geometry::primitive::{Cuboid, Cylinder, Sphere};
use crate::geometry::{Geometry, Mesh, Vertex};
use crate::math::{DMat3, DVec3, Vec3};
use crate::scene::{
    AlphaMode, Animation, ColourParam, Falloff, Light, LightKind, Material, MaterialId, Node, NodeId,
    ScalarParam, SceneGraph, Transform, World,
};
use crate::{Engine, Pass, Renderer, Scene, Settings};

/// A scene under random edits, with the handles that it has given out.
struct Editor {
    random: Rng,
    scene: Scene,
    nodes: Vec<NodeId>,
    materials: Vec<MaterialId>,
    /// Whether materials may let light through, which keeps the top level from being refitted.
    has_glass: bool,
    is_physical: bool,
}

impl Editor {
    fn new(seed: u64) -> Self {
        let mut editor = Self {
            random: Rng::with_seed(seed),
            scene: Scene::from_text("MAXDEPTH 4\nAMBIENT 202020\nLIGHT\nLOC 9 -12 14").unwrap(),
            nodes: Vec::new(),
            materials: Vec::new(),
            has_glass: seed & 1 != 0,
            is_physical: seed & 2 != 0,
        };
        (0..4).for_each(|_| editor.add_material());
        // Some scenes have few enough instances for light buffers, and others enough for a top level.
        (0..if seed & 4 != 0 { 40 } else { 8 }).for_each(|_| editor.add_shape());
        editor
    }

    fn graph(&mut self) -> &mut SceneGraph {
        &mut self.scene.world.graph
    }

    fn vector(&mut self, most: f64) -> DVec3 {
        (DVec3::from([(); 3].map(|()| self.random.f64())) * 2.0 - 1.0) * most
    }

    fn node(&mut self) -> NodeId {
        *self.random.choice(&self.nodes).unwrap()
    }

    fn transform(&mut self) -> Transform {
        let translation = self.vector(2.0);
        match self.random.bool() {
            true => Transform::of_translation(translation),
            false => {
                Transform::Euler { scale: self.vector(0.4) + 1.0, angles: self.vector(180.0), translation }
            }
        }
    }

    fn material(&mut self) -> Material {
        let (colour, amount) = ((self.vector(0.5) + 0.5).as_vec3(), self.random.f32());
        let (mut material, glass, mirror) = match self.is_physical {
            true => (
                Material::pbr(colour).with(ScalarParam::Roughness, 0.1),
                ScalarParam::Transmission,
                ScalarParam::Metallic,
            ),
            false => (
                Material::phong().with(ColourParam::Base, colour),
                ScalarParam::Refract,
                ScalarParam::Reflect,
            ),
        };
        match self.random.u8(..5) {
            0 | 1 if self.has_glass => material[glass] = amount,
            2 if self.is_physical => {
                (material.alpha, material[ScalarParam::Opacity]) = (AlphaMode::Blend, amount)
            }
            3 => material[ColourParam::Emission] = colour,
            _ => material[mirror] = amount,
        }
        material
    }

    /// A rippled sheet, or its points. All sheets have the same triangles, so one's BVH can be refitted to another.
    fn mesh(&mut self, has_triangles: bool) -> Geometry {
        let phase = self.random.f32() * 6.0;
        let vertex = |at: u32| {
            let (x, y) = ((at % 7) as f32 / 6.0 - 0.5, (at / 7) as f32 / 6.0 - 0.5);
            Vertex { position: [x, 0.1 * (phase + 5.0 * (x + y)).sin(), y], ..Vertex::default() }
        };
        let cells = (0..42).filter(|at| has_triangles && at % 7 != 6);
        let triangles = cells.flat_map(|at| [[at, at + 1, at + 8], [at, at + 8, at + 7]]).collect();
        Geometry::of_mesh(Arc::new(Mesh::new(DVec3::ZERO, (0..49).map(vertex).collect(), triangles)))
    }

    fn add_material(&mut self) {
        let material = self.material();
        let handle = self.graph().materials.insert(material);
        self.materials.push(handle);
    }

    fn add_shape(&mut self) {
        let geometry = match self.random.u8(..7) {
            0 => Geometry::Primitive(Sphere { radius: 0.3 }.into()),
            1 => Geometry::Primitive(Cuboid { size: DVec3::splat(0.5), rotation: DMat3::IDENTITY }.into()),
            2 => Geometry::Primitive(Cylinder { axis: DVec3::Z, radius: 0.2, limit: 0.4 }.into()),
            kind => self.mesh(kind > 3),
        };
        let (transform, material) = (self.transform(), self.random.choice(&self.materials).copied());
        let node = self.graph().nodes.insert(Node::new(None, transform));
        self.graph().add_shape(node, geometry, material);
        self.nodes.push(node);
    }

    fn edit(&mut self) {
        let node = self.node();
        match self.random.u8(..11) {
            0 => self.graph().nodes[node].transform = self.transform(),
            1 => {
                let nudge = self.vector(0.2);
                *self.graph().nodes[node].transform.translation_mut() += nudge;
            }
            2 => self.graph().nodes[node].is_visible ^= true,
            3 => {
                let parent = self.node();
                let is_above = self.graph().is_under(parent, node);
                self.graph().nodes[node].parent = (!is_above).then_some(parent);
            }
            4 => self.add_shape(),
            5 => self.graph().shapes.retain(|shape| shape.node != node),
            6 => {
                let handle = *self.random.choice(&self.materials).unwrap();
                self.graph().materials[handle] = self.material();
            }
            7 => {
                let of_node =
                    self.graph().shapes.values().find(|shape| shape.node == node).map(|shape| shape.geometry);
                if let Some(geometry) = of_node {
                    self.graph().geometries[geometry] = self.mesh(true);
                }
            }
            8 => {
                let (direction, falloff) = (self.vector(1.0).normalize(), Falloff::Classic { half: None });
                let light = Light {
                    casts_shadows: true,
                    node,
                    kind: LightKind::Sun,
                    direction,
                    colour: Vec3::splat(0.05),
                    falloff,
                    size: 0.0,
                    animated: None,
                };
                self.graph().lights.insert(light);
            }
            9 => drop(
                self.graph()
                    .animations
                    .insert(Animation::Spin { node, degrees_per_second: DVec3::splat(90.0) }),
            ),
            _ => self.add_material(),
        }
    }

    fn settings(&mut self) -> Settings {
        let eye = DVec3::new(0.0, -10.0, 3.0) + self.vector(3.0);
        let settings = Settings::default().size(72, 64).samples(2).threads(1).eye(eye.into());
        let settings = settings.engine(self.random.choice(Engine::ALL).unwrap()).frame(self.random.u64(..3));
        let pass = self.random.choice([Pass::Colour, Pass::Colour, Pass::Colour, Pass::Albedo, Pass::Normal]);
        settings.pass(pass.unwrap()).ground(self.random.u8(..8) == 0)
    }

    /// The same scene, with new handles and versions and no history.
    fn rebuilt(&self) -> Scene {
        let (old, mut world) = (&self.scene.world.graph, World::default());
        (world.ambient, world.max_depth) = (self.scene.world.ambient, self.scene.world.max_depth);
        world.graph.merge(old);
        Scene::of_world("rebuilt", world, Settings::default())
    }
}

#[test]
fn a_scene_reached_by_any_edits_draws_the_bytes_of_the_same_scene_built_afresh() {
    for seed in 0..16 {
        let (mut editor, mut renderer) = (Editor::new(seed), Renderer::new());
        for step in 0..40 {
            (0..editor.random.u8(..3)).for_each(|_| editor.edit());
            let settings = editor.settings();
            let kept = renderer.render(&editor.scene, &settings).unwrap();
            let fresh = crate::render(&editor.rebuilt(), &settings).unwrap();
            let bits = |picture: &crate::Picture| {
                picture.values.iter().map(|value| value.to_bits()).collect::<Vec<_>>()
            };
            assert!(bits(&kept) == bits(&fresh), "seed {seed}, step {step}: {settings:?}");
            assert!(
                kept.values.iter().any(|&value| value != kept.values[0]),
                "seed {seed}, step {step} is blank"
            );
        }
    }
}

#[test]
fn a_move_of_the_camera_keeps_the_instances_and_their_bvhs() {
    let (editor, mut renderer) = (Editor::new(6), Renderer::new());
    let mut version_after = |engine, x| {
        renderer
            .render(&editor.scene, &Settings::default().size(8, 8).engine(engine).eye([x, -9.0, 2.0]))
            .unwrap();
        renderer.painter.world.prepared.scene_bvh.table.version
    };
    for engine in Engine::ALL {
        assert_eq!([version_after(engine, 1.0), version_after(engine, 2.0)], [1, 1], "{engine}");
    }
}

#[test]
fn a_scaled_and_turned_sphere_is_the_ellipsoid_that_algebra_gives() {
    let mut scene = Scene::from_text("CAMERA\nORTHO on\nPRIMITIVE").unwrap();
    let transform = Transform::Euler {
        scale: DVec3::new(2.0, 0.5, 1.0),
        angles: DVec3::new(20.0, 30.0, 40.0),
        translation: DVec3::Y,
    };
    scene.world.graph.nodes.values_mut().for_each(|node| node.transform = transform);
    let (to_object, pixel) = (transform.to_affine().inverse(), 10.0 * (18.0 / 35.0) / 33.0);
    for engine in [Engine::Raster, Engine::Whitted] {
        let settings = Settings::default().size(33, 33).engine(engine);
        let pictures =
            Renderer::new().render_passes(&scene, &settings, &[Pass::Depth, Pass::Normal]).unwrap();
        let mut hits = 0;
        for (at, (depth, normal)) in pictures[0].values.iter().zip(pictures[1].values.chunks(3)).enumerate() {
            let [x, z] = [(at % 33) as f64 - 16.0, 16.0 - (at / 33) as f64].map(|steps| steps * pixel);
            let origin = to_object.transform_point3(DVec3::new(x, -10.0, z));
            let direction = to_object.transform_vector3(DVec3::Y);
            let (a, b) = (direction.length_squared(), origin.dot(direction));
            let distance = (-b - (b * b - a * (origin.length_squared() - 1.0)).sqrt()) / a;
            assert_eq!(*depth > 0.0, distance > 0.0, "{engine} at {at}");
            if distance > 0.0 {
                let expected = (to_object.matrix3.transpose() * (origin + direction * distance)).normalize();
                assert!((f64::from(*depth) - distance).abs() < 1e-3, "{engine} at {at}");
                assert!(Vec3::from_slice(normal).abs_diff_eq(expected.as_vec3(), 2e-3), "{engine} at {at}");
                hits += 1;
            }
        }
        assert!(hits > 100);
    }
}
