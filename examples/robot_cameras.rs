//! Builds a scene, moves a part of it, and watches that with two cameras.
#![expect(clippy::print_stdout, reason = "an example is a program")]

use rushlight::{
    Camera, Capture, Light, LightKind, Material, Matrix, Object, Pass, Renderer, Scene, Settings, Shape,
};

fn at(x: f64, y: f64, z: f64) -> Matrix {
    [[1.0, 0.0, 0.0, x], [0.0, 1.0, 0.0, y], [0.0, 0.0, 1.0, z], [0.0, 0.0, 0.0, 1.0]]
}

fn main() -> rushlight::Result<()> {
    let (mut scene, red) = (Scene::new(), Material::coloured([0.8, 0.2, 0.1]));
    scene.add(Shape::Plane)?;
    scene.add(Object::from(Shape::Box { size: [1.0; 3] }).pose(at(0.0, 0.5, 0.0)))?;
    scene.add(Object::from(Light::new(LightKind::Point, 40.0)).pose(at(2.0, 4.0, 3.0)))?;
    let ball = scene.add(Object::from(Shape::Sphere { radius: 0.4 }).id(1).material(&red))?;

    let camera = |x| Camera::look_at([x, 1.5, 4.0], [0.0, 0.4, 0.0], [0.0, 1.0, 0.0], (320, 240), 45.0);
    let cameras = [camera(-1.0)?, camera(1.0)?];
    let capture = Capture::new(&cameras, &[Pass::Colour, Pass::Depth]).labels(true);
    let (mut renderer, settings) = (Renderer::new(), Settings::default().samples(4).shadows(true));
    for step in 0..5 {
        scene.set_pose(ball, at(f64::from(step) * 0.3, 0.4, -1.0))?;
        let shots = renderer.capture(&scene, capture, &settings)?;
        println!("the right camera sees {:.0}% of the ball", shots[1].labels[0].visible_fraction * 100.0);
        shots[1].pictures[0].save("robot_cameras.png")?;
    }
    Ok(())
}
