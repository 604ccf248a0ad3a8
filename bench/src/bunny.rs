//! The Stanford bunny, as plain arrays that both sides are given.

use std::collections::HashMap;
use std::fmt::Write;

use anyhow::{Context, Result};
use glam::{Affine3A, Vec3};

#[derive(Clone, Default)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

/// The bunny, centred and 2 across, and the same subdivided twice.
pub fn both() -> Result<[(&'static str, Mesh); 2]> {
    let path = std::env::var("BUNNY_OBJ").context("BUNNY_OBJ is not set; run this through bench/run")?;
    let mut mesh = Mesh { positions: Vec::new(), triangles: Vec::new() };
    for line in std::fs::read_to_string(&path).context(path)?.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["v", x, y, z] => mesh.positions.push(Vec3::new(x.parse()?, y.parse()?, z.parse()?)),
            ["f", a, b, c] => {
                mesh.triangles.push([a.parse::<u32>()? - 1, b.parse::<u32>()? - 1, c.parse::<u32>()? - 1])
            }
            _ => {}
        }
    }
    let low = mesh.positions.iter().copied().fold(Vec3::INFINITY, Vec3::min);
    let high = mesh.positions.iter().copied().fold(Vec3::NEG_INFINITY, Vec3::max);
    for position in &mut mesh.positions {
        *position = (*position * 2.0 - low - high) / (high - low).max_element();
    }
    let big = mesh.subdivided().subdivided();
    Ok([("bunny", mesh), ("big bunny", big)])
}

impl Mesh {
    pub fn add(&mut self, other: &Self, pose: Affine3A) {
        let first = self.positions.len() as u32;
        self.positions.extend(other.positions.iter().map(|&position| pose.transform_point3(position)));
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|corner| first + corner)));
    }

    /// Each triangle as four.
    pub fn subdivided(&self) -> Self {
        let mut positions = self.positions.clone();
        let mut middles = HashMap::new();
        let mut middle = |a: u32, b: u32| {
            *middles.entry((a.min(b), a.max(b))).or_insert_with(|| {
                positions.push(positions[a as usize].midpoint(positions[b as usize]));
                positions.len() as u32 - 1
            })
        };
        let quarters = |&[a, b, c]: &[u32; 3]| {
            let (ab, bc, ca) = (middle(a, b), middle(b, c), middle(c, a));
            [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
        };
        let triangles = self.triangles.iter().flat_map(quarters).collect();
        Self { positions, triangles }
    }

    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|vertex| self.positions[vertex as usize])
    }

    /// Rust prints floats so that they read back exactly, so both sides get the same triangles.
    pub fn to_obj(&self) -> Result<String> {
        let mut text = String::new();
        for Vec3 { x, y, z } in &self.positions {
            writeln!(text, "v {x} {y} {z}")?;
        }
        for [a, b, c] in &self.triangles {
            writeln!(text, "f {} {} {}", a + 1, b + 1, c + 1)?;
        }
        Ok(text)
    }
}
