//! Filling one tile's G-buffer, layer by layer.

use super::compositor::Compositor;
use super::gbuffer::GBuffer;
use super::maps::{self, PackedPlanes};
use super::samples::{SampleGrid, TILE_PIXELS};
use super::{footprint, sprites};
use crate::job::Job;
use crate::math::Vec3;
use crate::math::lanes::*;
use crate::stage_setup::PreparedStage;

/// In the order that they lie on each other within a layer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Map,
    Sprite,
    Occluder,
}

#[derive(Default)]
pub struct Painter {
    compositor: Compositor,
    /// Each one's layer, kind and place in its list.
    items: Vec<(u8, Kind, u32)>,
}

impl Painter {
    #[simd]
    pub fn paint<S: Simd>(
        &mut self,
        simd: S,
        (stage, floor): (&PreparedStage, Option<Vec3>),
        (tile, grid): (usize, &SampleGrid),
        job: Job<'_>,
        gbuffer: &mut GBuffer,
    ) {
        let Self { compositor, items } = self;
        items.clear();
        items.extend((0..).zip(&stage.maps).map(|(number, placed)| (placed.map.layer, Kind::Map, number)));
        items.extend(
            stage
                .sprites_by_tile
                .of(tile)
                .iter()
                .map(|&number| (stage.sprites[number as usize].layer, Kind::Sprite, number)),
        );
        gbuffer.tops.clear();
        for &number in stage.casters_by_tile.of(tile).iter().take_while(|_| !job.is_cancelled()) {
            let caster = &stage.casters[number as usize];
            gbuffer.tops.add(caster, &footprint::coverage(simd, caster, grid));
            items.extend(caster.colour.map(|_| (caster.layer, Kind::Occluder, number)));
        }
        items.sort_unstable();

        gbuffer.layers.clear();
        gbuffer.layers.resize(if stage.tells_layers { TILE_PIXELS } else { 0 }, 0);
        let is_copied = |&&(_, kind, number): &&(u8, Kind, u32)| {
            kind == Kind::Map && maps::is_plain(&stage.maps[number as usize])
        };
        let (copied, blended) = items.split_at(items.iter().take_while(is_copied).count());
        gbuffer.clear(simd, floor);
        for &(.., number) in copied {
            let GBuffer { albedo, normal, layers, .. } = &mut *gbuffer;
            PackedPlanes { albedo, normals: normal, layers }.paint(simd, &stage.maps[number as usize], grid);
        }
        if !blended.is_empty() {
            compositor.clear(floor);
            if !copied.is_empty() {
                gbuffer.unpack_into(simd, compositor);
            }
            std::mem::swap(&mut compositor.layers, &mut gbuffer.layers);
            for &(layer, kind, number) in blended.iter().take_while(|_| !job.is_cancelled()) {
                let (number, spare) = (number as usize, [&mut gbuffer.albedo[..], &mut gbuffer.normal[..]]);
                match kind {
                    Kind::Map => maps::blend(simd, &stage.maps[number], grid, spare, compositor),
                    Kind::Sprite => sprites::paint(simd, &stage.sprites[number], grid, compositor),
                    Kind::Occluder => {
                        let (caster, colour) =
                            (&stage.casters[number], stage.casters[number].colour.unwrap_or_default());
                        footprint::paint(
                            simd,
                            &footprint::coverage(simd, caster, grid),
                            (colour, layer),
                            compositor,
                        );
                    }
                }
            }
            std::mem::swap(&mut compositor.layers, &mut gbuffer.layers);
            gbuffer.pack_from(simd, compositor);
        }
        gbuffer.is_current = !job.is_cancelled();
    }
}
