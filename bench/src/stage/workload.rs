//! What the `stage` suite draws: convex blocks on a bumpy floor, under lights that circle between them.

use std::f32::consts::TAU;

use anyhow::Result;
use glam::{Vec2, Vec3};
use rushlight::stage::{Image, Light, Occluder, Sprite, Stage};

pub const SIZE: (u32, u32) = (1920, 1080);
pub const AMBIENT: f32 = 0.05;
/// How many frames make one timed run, and one orbit of each light.
pub const FRAMES: u32 = 3;
/// Of the floor's tile.
const SIDE: u32 = 128;

pub struct Workload {
    pub name: &'static str,
    pub blocks: Vec<Block>,
    /// Each at the centre of its orbit.
    lights: Vec<Light>,
    orbit: f32,
}

pub struct Block {
    pub centre: Vec2,
    pub radius: f32,
    /// On its circle, by rising angle.
    pub corners: [Vec2; 4],
}

impl Workload {
    pub fn all() -> [Self; 3] {
        [
            Self::new("4 lights, 20 occluders", 4, 600.0, 20),
            Self::new("64 lights, 1,000 edges", 64, 60.0, 250),
            Self::new("512 lights, 10,000 edges", 512, 16.0, 2500),
        ]
    }

    /// Blocks stand in the cells of a grid and lights circle its crossings, so that nothing overlaps.
    pub fn new(name: &'static str, lights: usize, light_radius: f64, blocks: usize) -> Self {
        let mut dice = fastrand::Rng::with_seed(1);
        let whole = Vec2::new(SIZE.0 as f32, SIZE.1 as f32);
        let counts = (whole * (blocks as f32 / whole.element_product()).sqrt()).ceil();
        let (cell, room) = (whole / counts, (whole / counts).min_element());
        let mut places = |first: u32, count: usize| {
            let row = |y| (first..counts.x as u32).map(move |x| Vec2::new(x as f32, y as f32) * cell);
            let mut all: Vec<Vec2> = (first..counts.y as u32).flat_map(row).collect();
            dice.shuffle(&mut all);
            all[..count].to_vec()
        };
        let (cells, crossings) = (places(0, blocks), places(1, lights));

        let block = |corner: Vec2| {
            let centre = corner + cell / 2.0 + Vec2::from_angle(dice.f32() * TAU) * room * 0.15;
            let (radius, turn) = (room * (0.12 + 0.18 * dice.f32()), dice.f32());
            let turns = [0.0, 0.25, 0.5, 0.75].map(|share| turn + share + 0.1 * dice.f32());
            Block {
                centre,
                radius,
                corners: turns.map(|turn| centre + Vec2::from_angle(turn * TAU) * radius),
            }
        };
        let blocks = cells.into_iter().map(block).collect();
        let light = |crossing: Vec2| {
            let mut light = Light::at(crossing.as_dvec2().into());
            light.colour = [(); 3].map(|()| 0.4 + 0.6 * dice.f32());
            (light.radius, light.height, light.intensity) = (light_radius, 8.0 + light_radius / 5.0, 2.5);
            light
        };
        Self { name, blocks, lights: crossings.into_iter().map(light).collect(), orbit: room * 0.2 }
    }

    pub fn lights(&self, frame: u32) -> impl Iterator<Item = Light> {
        self.lights.iter().enumerate().map(move |(number, &(mut light))| {
            let away = Vec2::from_angle(number as f32 + TAU * frame as f32 / FRAMES as f32) * self.orbit;
            light.position = [light.position[0] + f64::from(away.x), light.position[1] + f64::from(away.y)];
            light
        })
    }

    /// Without its lights.
    pub fn stage(&self) -> Result<Stage> {
        let [colours, normals] = floor((SIDE, SIDE)).map(|rgba| Image::from_rgba(SIDE, SIDE, &rgba));
        let size = [SIZE.0, SIZE.1].map(f64::from);
        let mut floor = Sprite::new(colours?, size.map(|side| side / 2.0));
        (floor.normal_map, floor.size, floor.repeat) = (Some(normals?), size, true);

        let occluder = |block: &Block| Occluder::polygon(block.corners.map(|at| at.as_dvec2().to_array()));
        let mut stage = Stage::new(SIZE.0, SIZE.1);
        stage.ambient = [AMBIENT; 3];
        stage.sprites.push(floor);
        stage.occluders.extend(self.blocks.iter().map(occluder));
        Ok(stage)
    }
}

/// The colours and the normals, with green up, of this much of the floor. Both are RGBA from the top row down.
pub fn floor((width, height): (u32, u32)) -> [Vec<u8>; 2] {
    let colour = |x: f32, y: f32| Vec3::new(0.85, 0.8, 0.7) + 0.15 * x.sin() * y.sin();
    let normal = |x: f32, y: f32| {
        Vec3::new((3.0 * x + y).cos() * 0.5, (4.0 * y - x).sin() * 0.5, 1.0).normalize() * 0.5 + 0.5
    };
    let phase = |place: u32| (place % SIDE) as f32 / SIDE as f32 * TAU;
    [colour as fn(f32, f32) -> Vec3, normal].map(|paint| {
        let pixels = (0..width * height).map(|pixel| paint(phase(pixel % width), phase(pixel / width)));
        pixels.flat_map(|rgb| rgb.extend(1.0).to_array().map(|value| (value * 255.0).round() as u8)).collect()
    })
}
