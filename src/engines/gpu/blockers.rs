//! What both 2D shaders are given: the frame, lists by tile, and the shapes of blockers.

use super::device::{Gpu, Store};
use super::record::records;
use crate::error::Result;
use crate::math::{Vec2, Vec3, Vec4};
use crate::scene::stage::{self, Footing};
use crate::stage_setup::Grid;

records! {
    struct Sheet {
        floor: Vec4, ambient: Vec3, records: u32, pixel: Vec2, within: Vec2,
        tiles_across: u32, sample: u32, stroke: f32, lights: u32, rays: u32, spare: [u32; 3],
    }
    struct Blocker { paint: Vec4, low: Vec2, high: Vec2, edges: [u32; 2], form: u32, spare: u32 }
}

#[derive(Default)]
pub struct Blockers {
    pub by_tile: Store,
    pub shapes: Store,
    pub edges: Store,
}

impl Blockers {
    /// Returns the most steps that they cost a pixel.
    pub fn send(
        &mut self,
        gpu: &Gpu,
        blockers: &[stage::Blocker],
        grid: &Grid,
        paint: impl Fn(&stage::Blocker) -> Vec4,
    ) -> Result<usize> {
        let (mut shapes, mut all_edges) = (Vec::new(), Vec::new());
        for blocker in blockers {
            let (first, [low, high]) =
                (all_edges.len() as u32, blocker.bounds.map(|corner| corner.as_vec2()));
            let form = match &blocker.footing {
                Footing::Circle { .. } => 0,
                Footing::Edges { edges, is_closed, .. } => {
                    let downward =
                        edges.iter().map(|&[from, to]| if from.y < to.y { [from, to] } else { [to, from] });
                    all_edges.extend(downward.map(|ends| ends.map(|end| end.as_vec2())));
                    if *is_closed { 1 } else { 2 }
                }
            };
            shapes.push(Blocker {
                paint: paint(blocker),
                low,
                high,
                edges: [first, all_edges.len() as u32],
                form,
                spare: 0,
            });
        }
        gpu.write(&mut self.shapes, &shapes, "occluders")?;
        gpu.write(&mut self.edges, &all_edges, "edges")?;
        send_lists(gpu, &mut self.by_tile, grid, |number| {
            1 + (shapes[number].edges[1] - shapes[number].edges[0]) as usize
        })
    }
}

/// Returns the greatest sum of the costs of one tile's items.
pub fn send_lists(gpu: &Gpu, store: &mut Store, grid: &Grid, cost: impl Fn(usize) -> usize) -> Result<usize> {
    let (mut lists, mut greatest) = (vec![grid.tiles() as u32 + 1; grid.tiles() + 1], 0);
    for tile in 0..grid.tiles() {
        lists.extend(grid.of(tile));
        lists[tile + 1] = lists.len() as u32;
        greatest = greatest.max(grid.of(tile).iter().map(|&number| cost(number as usize)).sum());
    }
    gpu.write(store, &lists, "tiles' lists")?;
    Ok(greatest)
}
