//! What the lit stage's and the diagram's shaders have in common: uniforms, per-tile lists and shadow casters.

use super::constants::{CIRCLE, ENDLESS, LINE, OUTLINE};
use super::device::{Gpu, Store};
use super::record::records;
use crate::error::Result;
use crate::math::{Vec2, Vec3, Vec4};
use crate::scene::stage::{Footprint, ShadowCaster};
use crate::stage_setup::TileGrid;

records! {
    struct StageUniforms {
        floor: Vec4, ambient: Vec3, pass_code: u32, pixel: Vec2, subpixel: Vec2,
        tiles_across: u32, sample: u32, line_size: f32, lights: u32, rays: u32, spare: [u32; 3],
    }
    struct CasterRecord { paint: Vec4, low: Vec2, high: Vec2, edges: [u32; 2], kind: u32, solid: u32, height: f32, spare: [u32; 3] }
}

#[derive(Default)]
pub struct CasterBuffers {
    pub by_tile: Store,
    pub shapes: Store,
    pub edges: Store,
}

impl CasterBuffers {
    /// Uploads the casters. Returns the most steps that they cost a pixel.
    pub fn upload(
        &mut self,
        gpu: &Gpu,
        casters: &[ShadowCaster],
        grid: &TileGrid,
        paint: impl Fn(&ShadowCaster) -> Vec4,
    ) -> Result<usize> {
        let (mut shapes, mut all_edges) = (Vec::new(), Vec::new());
        for caster in casters {
            let (first, [low, high]) = (all_edges.len() as u32, caster.bounds.map(|corner| corner.as_vec2()));
            let kind = match &caster.footprint {
                Footprint::Circle { .. } => CIRCLE,
                Footprint::Edges { edges, is_closed, .. } => {
                    let downward =
                        edges.iter().map(|&[from, to]| if from.y < to.y { [from, to] } else { [to, from] });
                    all_edges.extend(downward.map(|ends| ends.map(|end| end.as_vec2())));
                    if *is_closed { OUTLINE } else { LINE }
                }
            };
            shapes.push(CasterRecord {
                paint: paint(caster),
                low,
                high,
                edges: [first, all_edges.len() as u32],
                kind,
                solid: caster.solid as u32,
                height: (caster.height as f32).min(ENDLESS),
                spare: [0; 3],
            });
        }
        gpu.write(&mut self.shapes, &shapes, "occluders")?;
        gpu.write(&mut self.edges, &all_edges, "edges")?;
        upload_lists(gpu, &mut self.by_tile, grid, |index| {
            1 + (shapes[index].edges[1] - shapes[index].edges[0]) as usize
        })
    }
}

/// Uploads the tiles' lists as one array: each list's start, the end of the last, and then the lists. Returns the
/// greatest total cost of one tile's items.
pub fn upload_lists(
    gpu: &Gpu,
    store: &mut Store,
    grid: &TileGrid,
    cost: impl Fn(usize) -> usize,
) -> Result<usize> {
    let (mut lists, mut greatest) = (vec![grid.tiles() as u32 + 1; grid.tiles() + 1], 0);
    for tile in 0..grid.tiles() {
        lists.extend(grid.of(tile));
        lists[tile + 1] = lists.len() as u32;
        greatest = greatest.max(grid.of(tile).iter().map(|&index| cost(index as usize)).sum());
    }
    gpu.write(store, &lists, "tiles' lists")?;
    Ok(greatest)
}
