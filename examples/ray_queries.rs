//! Measures heights and tests a line of sight: `cargo run --release --example ray_queries`.
#![expect(clippy::print_stdout, reason = "an example is a program")]

use rushlight::{Ray, RayCaster, Scene, Settings};

const BALL_ON_A_FLOOR: &str = "
PRIMITIVE
    TYPE plane
PRIMITIVE
    TYPE sphere
    LOC 0 0 1
";

fn main() -> rushlight::Result<()> {
    let caster = RayCaster::new(&Scene::from_text(BALL_ON_A_FLOOR)?, &Settings::default())?;

    let places = [0.0, 0.6, 0.8, 2.0];
    let mut hits = [None; 4];
    caster.first_hits(&places.map(|x| Ray::new([x, 0.0, 10.0], [0.0, 0.0, -1.0])), &mut hits)?;
    for (x, hit) in places.into_iter().zip(hits) {
        match hit {
            Some(hit) => println!("x = {x}: body {} at height {:.2}", hit.body(), 10.0 - hit.distance()),
            None => println!("x = {x}: nothing"),
        }
    }

    let mut blocked = [false];
    caster.any_hits(&[Ray::new([-3.0, 0.0, 1.0], [1.0, 0.0, 0.0]).within(6.0)], &mut blocked)?;
    println!("(-3, 0, 1) is hidden from (3, 0, 1): {}", blocked[0]);
    Ok(())
}
