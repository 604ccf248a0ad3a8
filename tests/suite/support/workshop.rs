//! A scene that is built in code, with every kind of shape, light and material.

use glam::{DMat4, DVec3};
use rushlight::{Camera, Light, LightKind, Material, Matrix, Mesh, Object, Scene, Shape, Texture};

pub fn rows(matrix: DMat4) -> Matrix {
    matrix.transpose().to_cols_array_2d()
}

pub fn moved(x: f64, y: f64, z: f64) -> Matrix {
    rows(DMat4::from_translation(DVec3::new(x, y, z)))
}

pub fn camera(x: f64) -> Camera {
    Camera::look_at([x, 3.0, 6.0], [0.0, 0.4, 0.0], [0.0, 1.0, 0.0], (96, 72), 45.0).unwrap()
}

/// The shapes have the ids 1 to 7, and the names "1" to "7".
pub fn scene() -> Scene {
    let texels = [[230, 60, 40, 255], [250, 240, 220, 0], [250, 240, 220, 255], [40, 90, 220, 255]];
    let mut checks = Material::default();
    checks.texture = Some(Texture::from_rgba(2, 2, texels.as_flattened()).unwrap().sampled(true, true));
    let (mut cut_out, mut gold) = (checks.clone(), Material::coloured([1.0, 0.8, 0.4]));
    (cut_out.alpha_cutoff, gold.metallic, gold.roughness) = (Some(0.5), 1.0, 0.25);
    let (green, grey) = (Material::coloured([0.3, 0.7, 0.4]), Material::coloured([0.6; 3]));
    let mut sail = Mesh::new([[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0]], [[0, 1, 2]]);
    sail.uvs = vec![[0.0, 2.0], [2.0, 2.0], [1.0, 0.0]];

    let mut scene = Scene::new();
    let objects = [
        Object::from(Shape::Rectangle { width: 7.0, length: 5.0 }).material(&grey),
        Object::from(Shape::Sphere { radius: 0.6 }).pose(moved(0.0, 0.6, 1.0)).material(&gold),
        Object::from(Shape::Box { size: [1.0, 0.8, 0.6] }).pose(moved(-1.8, 0.4, 0.8)).material(&green),
        Object::from(Shape::Capsule { radius: 0.3, height: 0.8 }).pose(moved(1.6, 0.7, 0.6)).material(&green),
        Object::from(Shape::Cone { radius: 0.5, height: 1.2, caps: true }).pose(moved(-1.5, 0.6, -1.0)),
        Object::from(Shape::Cylinder { radius: 0.4, height: 1.0, caps: true })
            .pose(moved(2.2, 0.5, -1.0))
            .material(&gold),
        Object::from(&sail).pose(moved(0.3, 0.0, -0.5)).material(&cut_out),
    ];
    for (id, object) in (1..).zip(objects) {
        scene.add(object.id(id).name(&id.to_string())).unwrap();
    }
    for (kind, intensity, x) in [
        (LightKind::Sun, 1.0, 0.0),
        (LightKind::Point, 10.0, -3.0),
        (LightKind::Spot { inner_angle: 10.0, outer_angle: 25.0 }, 20.0, 1.0),
        (LightKind::Area { width: 1.0, height: 0.5 }, 10.0, 3.0),
    ] {
        let mut light = Light::new(kind, intensity);
        light.direction = [-0.2, -1.0, -0.6];
        scene.add(Object::from(light).pose(moved(x, 4.0, 3.0))).unwrap();
    }
    scene
}
