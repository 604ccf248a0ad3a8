//! Accumulating the light in one tile, with a quadtree that culls shadows.

use super::gbuffer::GBuffer;
use super::penumbra::{Intervals, Receivers};
use super::samples::{Planes, SampleGrid, TILE, TILE_PIXELS, columns_from};
use super::tops::{Blocks, blocks_of};
use crate::math::lanes::*;
use crate::math::{Vec2, Vec3, Vec3s};
use crate::shading::bilinear;
use crate::stage_setup::shadow::{CullRect, Overlap, Shadow, Silhouette};
use crate::stage_setup::{Light2d, LightTexture};

#[derive(Default)]
pub struct Lighting {
    sums: Planes,
    /// For a gloss of 1. They are summed only if the tile has any gloss and any light.
    highlights: Planes,
    has_highlights: bool,
    normals: Planes,
    /// The blocks whose normals have been unpacked.
    unpacked: Blocks,
    /// A stack of lists: the shadows that overlap each quadtree node on the current path, the root's first.
    shadow_stack: Vec<u32>,
}

/// One light on one tile.
struct TileLight<'a> {
    light: &'a Light2d,
    gbuffer: &'a GBuffer,
    /// The tile's first sample, relative to the light.
    first: Vec2,
    pixel: Vec2,
    size: [usize; 2],
    /// Whether the floor's irradiance is all that a pixel needs, unless it is raised or in a shadow.
    is_plain: bool,
}

/// A node of the quadtree, in the tile's pixels. It is passed by reference, since copying it just after it is written
/// would stall the processor.
struct Quad {
    column: usize,
    row: usize,
    side: usize,
}

impl Lighting {
    #[inline(always)]
    pub fn gather<'a, S: Simd>(
        &mut self,
        simd: S,
        ambient: Vec3,
        lights: impl Iterator<Item = &'a Light2d>,
        gbuffer: &GBuffer,
        grid: &SampleGrid,
    ) {
        self.sums.fill(ambient);
        let mut lights = lights.peekable();
        (self.unpacked, self.has_highlights) = (0, !gbuffer.gloss.is_empty() && lights.peek().is_some());
        if self.has_highlights {
            self.highlights.fill(Vec3::ZERO);
        }
        let mut intervals = Intervals::new(simd);
        for light in lights {
            let first = (grid.first - light.position).as_vec2();
            let tile = TileLight {
                light,
                gbuffer,
                first,
                pixel: grid.pixel.as_vec2(),
                size: [grid.columns, grid.rows],
                is_plain: !(self.has_highlights || light.is_viewer)
                    && light.layers == u64::MAX
                    && light.texture.is_none()
                    && light.enclosing_solid.is_none(),
            };
            self.shadow_stack.clear();
            // A shadow that starts beyond the tile cannot fall on it.
            let farthest = first.abs().max((first + tile.pixel * TILE as f32).abs()).length().max(light.size);
            let near = light.shadows[..light.opaque].partition_point(|shadow| shadow.distance <= farthest);
            self.shadow_stack.extend(0..near as u32);
            self.shadow_stack.extend(light.opaque as u32..light.roots as u32);
            self.light_quad(simd, &tile, &Quad { column: 0, row: 0, side: TILE }, 0, &mut intervals);
        }
    }

    /// The light and the highlights.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, at: usize) -> (Vec3s<S>, Option<Vec3s<S>>) {
        (
            self.sums.get(simd, at),
            if self.has_highlights { Some(self.highlights.get(simd, at)) } else { None },
        )
    }

    /// Much of a level is dark, so normals are unpacked only when some light arrives.
    #[inline(always)]
    fn unpack_normals<S: Simd>(&mut self, simd: S, gbuffer: &GBuffer, quad: &Quad) {
        let mut missing = blocks_of(quad.column, quad.row, quad.side) & !self.unpacked;
        self.unpacked |= missing;
        while missing != 0 {
            let block = missing.trailing_zeros() as usize;
            for row in 0..LANES {
                let at = (block / LANES * LANES + row) * TILE + block % LANES * LANES;
                self.normals.set(at, gbuffer.normal(simd, at));
            }
            missing &= missing - 1;
        }
    }

    /// Lights a node. `shadow_stack[parent_start..]` lists the shadows that may overlap it.
    #[simd]
    fn light_quad<S: Simd>(
        &mut self,
        simd: S,
        tile: &TileLight<'_>,
        quad: &Quad,
        parent_start: usize,
        intervals: &mut Intervals<S>,
    ) {
        let (light, start) = (tile.light, self.shadow_stack.len());
        let low = tile.first + Vec2::new(quad.column as u8 as f32, quad.row as u8 as f32) * tile.pixel;
        let high = low + tile.pixel * (quad.side - 1) as u8 as f32;
        let rect = CullRect::new(simd, [low, high]);
        if low.max(-high).max(Vec2::ZERO).length_squared() >= light.emission.range * light.emission.range
            || matches!(light.cone_bounds.overlap(simd, &rect), Overlap::None)
        {
            return;
        }
        let (tops, blocks) = (&tile.gbuffer.tops, blocks_of(quad.column, quad.row, quad.side));
        for slot in parent_start..start {
            let index = self.shadow_stack[slot];
            let shadow = &light.shadows[index as usize];
            let overlap = shadow.bounds.overlap(simd, &rect);
            if overlap != Overlap::Whole && matches!(shadow.silhouette, Silhouette::Edge { .. }) {
                // Most shadows are edges, and whether one reaches the node cannot be predicted.
                self.shadow_stack.push(index);
                self.shadow_stack.truncate(self.shadow_stack.len() - usize::from(overlap == Overlap::None));
                continue;
            }
            match overlap {
                Overlap::None => {}
                Overlap::Whole
                    if tops.blocks & blocks == 0
                        || !shadow.is_low
                            && (shadow.spared_bounds[0].cmpgt(high) | shadow.spared_bounds[1].cmplt(low))
                                .any() =>
                {
                    // The node lies wholly in this shadow's umbra.
                    return self.shadow_stack.truncate(start);
                }
                _ => match shadow.silhouette {
                    Silhouette::Corner if quad.side == LANES => {}
                    Silhouette::Fade { .. } if tops.blocks & blocks == 0 => {}
                    Silhouette::Outline { away, beyond, .. }
                        if quad.side == LANES && (low * away).min(high * away).element_sum() <= beyond =>
                    {
                        for part in shadow.parts[0] + light.roots as u32..shadow.parts[1] + light.roots as u32
                        {
                            if !matches!(
                                light.shadows[part as usize].bounds.overlap(simd, &rect),
                                Overlap::None
                            ) {
                                self.shadow_stack.push(part);
                            }
                        }
                    }
                    _ => self.shadow_stack.push(index),
                },
            }
        }
        let is_level = tile.is_plain && tops.raised_blocks & blocks == 0;
        let is_at_rim =
            low.abs().max(high.abs()).length_squared() > light.emission.range * light.emission.range;
        if self.shadow_stack.len() == start && is_level && !(is_at_rim && quad.side > 2 * LANES) {
            self.add_unshadowed(simd, tile, quad);
        } else if quad.side == LANES {
            if !(is_level && light.size == 0.0 && self.add_behind_walls(simd, tile, quad, start)) {
                self.add_shadowed(simd, tile, quad, start, intervals);
            }
        } else {
            let side = quad.side / 2;
            for (right, down) in [(0, 0), (side, 0), (0, side), (side, side)] {
                let (column, row) = (quad.column + right, quad.row + down);
                if column < tile.size[0] && row < tile.size[1] {
                    self.light_quad(simd, tile, &Quad { column, row, side }, start, intervals);
                }
            }
        }
        self.shadow_stack.truncate(start);
    }

    #[simd]
    fn add_unshadowed<S: Simd>(&mut self, simd: S, tile: &TileLight<'_>, quad: &Quad) {
        self.unpack_normals(simd, tile.gbuffer, quad);
        // Local copies can stay in registers, since no store can alias them.
        let (emission, colour, first, pixel) =
            (tile.light.emission, Vec3s::splat(simd, tile.light.colour), tile.first, tile.pixel);
        let (sums, normals) = (self.sums.groups_mut(), self.normals.groups());
        for column in (quad.column..quad.column + quad.side).step_by(LANES) {
            let (x, mut rows) =
                (columns_from(simd, column) * pixel.x + first.x, floats(simd, quad.row as f32));
            for row in quad.row..quad.row + quad.side {
                let group = (row * TILE + column) % TILE_PIXELS / LANES;
                let normal = normals[group].get(simd);
                let irradiance = emission.irradiance(
                    [x, rows * pixel.y + first.y, floats(simd, emission.height)],
                    [normal.x, normal.y, normal.z],
                );
                sums[group].set(sums[group].get(simd) + colour * irradiance);
                rows += 1.0;
            }
        }
    }

    /// The commonest case of [`add_shadowed`](Self::add_shadowed): a level leaf, whose shadows are all those of high, opaque
    /// edges under a point light. Returns whether they are. It must hide the same pixels as the test of an edge in
    /// `Receivers::are_behind`.
    #[simd]
    fn add_behind_walls<S: Simd>(
        &mut self,
        simd: S,
        tile: &TileLight<'_>,
        quad: &Quad,
        start: usize,
    ) -> bool {
        let light = tile.light;
        let (x, ys) = tile.coordinates(simd, quad);
        let has_tops = tile.gbuffer.tops.blocks & blocks_of(quad.column, quad.row, LANES) != 0;
        let tops =
            if has_tops { Some(tile.gbuffer.tops.of_block(simd, quad.column, quad.row)) } else { None };
        let mut hidden = [first_lanes(simd, 0); LANES];
        for &index in &self.shadow_stack[start..] {
            let Shadow {
                silhouette: Silhouette::Edge { from, to, normal, offset },
                is_low: false,
                tint: Vec3::ZERO,
                spared,
                ..
            } = light.shadows[index as usize]
            else {
                return false;
            };
            // Each product depends on a pixel's column or on its row, so it is worked out once for the leaf.
            let (by_row, by_column) =
                ([ys * from.x, ys * to.x, ys * normal.y], [x * from.y, x * to.y, x * normal.x]);
            for (row, hidden) in hidden.iter_mut().enumerate() {
                let mut is_behind = by_column[0].simd_le(by_row[0][row])
                    & by_column[1].simd_gt(by_row[1][row])
                    & (by_column[2] + by_row[2][row]).simd_gt(offset);
                if let Some(tops) = &tops {
                    is_behind &= !tops[row].0.simd_eq(spared);
                }
                *hidden |= is_behind;
            }
        }
        let [a, b, c, d, e, f, g, h] = hidden;
        if (a & b & c & d & e & f & g & h).all_true() {
            return true;
        }
        self.unpack_normals(simd, tile.gbuffer, quad);
        let (emission, colour) = (light.emission, Vec3s::splat(simd, light.colour));
        let (sums, normals) = (self.sums.groups_mut(), self.normals.groups());
        for (row, hidden) in hidden.into_iter().enumerate() {
            let group = ((quad.row + row) * TILE + quad.column) % TILE_PIXELS / LANES;
            let (normal, place) =
                (normals[group].get(simd), [x, floats(simd, ys[row]), floats(simd, emission.height)]);
            let irradiance = only(!hidden, emission.irradiance(place, [normal.x, normal.y, normal.z]));
            sums[group].set(sums[group].get(simd) + colour * irradiance);
        }
        true
    }

    /// Lights a leaf of 8×8 pixels, testing each against the shadows in `shadow_stack[start..]`.
    #[simd]
    fn add_shadowed<S: Simd>(
        &mut self,
        simd: S,
        tile: &TileLight<'_>,
        quad: &Quad,
        start: usize,
        intervals: &mut Intervals<S>,
    ) {
        let (light, shadows) = (tile.light, &self.shadow_stack[start..]);
        let opaque =
            &shadows[..shadows.partition_point(|&shadow| light.shadows[shadow as usize].tint == Vec3::ZERO)];
        let first_tinted = start + opaque.len();
        let (x, ys) = tile.coordinates(simd, quad);
        let (emission, tops) = (light.emission, tile.gbuffer.tops.of_block(simd, quad.column, quad.row));
        let mut rows = [Receivers { x, y: x, z: x, solid: tops[0].0 }; LANES];
        for (row, pixels) in rows.iter_mut().enumerate() {
            (pixels.y, pixels.z, pixels.solid) =
                (floats(simd, ys[row]), tops[row].1.min(emission.height), tops[row].0);
        }
        let occlusion = Receivers::block_occlusion(&rows, light, opaque, intervals);
        let mut least = occlusion[0];
        for row in occlusion {
            least = least.min(row);
        }
        if least.simd_ge(1.0).all_true() {
            return;
        }
        self.unpack_normals(simd, tile.gbuffer, quad);
        let tinted = &self.shadow_stack[first_tinted..];
        let is_raised = tile.gbuffer.tops.raised_blocks & blocks_of(quad.column, quad.row, LANES) != 0;
        for (row, pixels) in rows.iter().enumerate() {
            let (at, mut colour) = ((quad.row + row) * TILE + quad.column, Vec3s::splat(simd, light.colour));
            let (normal, mut z) = (self.normals.get(simd, at), floats(simd, emission.height));
            // What is endless has no top, and is lit as the floor would be.
            let top = only(tops[row].1.simd_lt(f32::INFINITY), tops[row].1);
            z = if is_raised { z - top } else { z };
            let mut irradiance = emission.irradiance([x, pixels.y, z], [normal.x, normal.y, normal.z]);
            if is_raised {
                irradiance = only(z.simd_gt(0.0) | top.simd_eq(0.0), irradiance);
            }
            if light.is_viewer {
                let is_seen = (x * x + pixels.y * pixels.y).simd_lt(emission.range * emission.range)
                    & occlusion[row].simd_lt(1.0);
                irradiance = only(is_seen, floats(simd, 1.0));
            } else {
                irradiance -= irradiance * occlusion[row];
            }
            if !tile.is_plain {
                irradiance = only(tile.reaches(simd, at, pixels.solid), irradiance);
                if let Some(texture) = &light.texture {
                    colour *= texture_at(simd, texture, x, pixels.y);
                }
            }
            if !tinted.is_empty() {
                colour *= pixels.transmittance(simd, light, tinted, intervals);
            }
            self.sums.set(at, self.sums.get(simd, at) + colour * irradiance);
            if self.has_highlights {
                let glint = irradiance * highlight(normal, Vec3s::new(-x, -pixels.y, z));
                self.highlights.set(at, self.highlights.get(simd, at) + colour * glint);
            }
        }
    }
}

impl TileLight<'_> {
    /// The x of each column of a leaf, and the y of each row, relative to the light.
    #[inline(always)]
    fn coordinates<S: Simd>(&self, simd: S, leaf: &Quad) -> (Floats<S>, Floats<S>) {
        (
            columns_from(simd, leaf.column) * self.pixel.x + self.first.x,
            columns_from(simd, leaf.row) * self.pixel.y + self.first.y,
        )
    }

    /// The pixels that are on one of its layers, and on the solid that encloses it if one does.
    #[inline(always)]
    fn reaches<S: Simd>(&self, simd: S, at: usize, solid: Ints<S>) -> Mask<S> {
        let layers = self.gbuffer.layers.get(at..at + LANES).unwrap_or(&[0; LANES]);
        let lit = (0..)
            .zip(layers)
            .fold(0, |lit, (lane, &layer)| lit | ((self.light.layers >> layer & 1) as u32) << lane);
        match self.light.enclosing_solid {
            Some(enclosing) => LaneSet(lit).mask(simd) & solid.simd_eq(enclosing),
            None => LaneSet(lit).mask(simd),
        }
    }
}

#[simd]
fn texture_at<S: Simd>(
    simd: S,
    LightTexture { image, axes }: &LightTexture,
    x: Floats<S>,
    y: Floats<S>,
) -> Vec3s<S> {
    let (u, v) = (x * axes.x_axis.x + y * axes.y_axis.x, x * axes.x_axis.y + y * axes.y_axis.y);
    let [across, down] = [image.width(), image.height()].map(|side| 0.5 / side as f32);
    let (texel, _) = bilinear(
        image.texels(),
        saturate(u + 0.5).max(across).min(1.0 - across),
        saturate(v + 0.5).max(down).min(1.0 - down),
    );
    texel.only(u.abs().max(v.abs()).simd_le(0.5)) * floats(simd, 1.0 / 255.0)
}

/// Blinn's, with an exponent of 32, for an eye straight above.
#[inline(always)]
fn highlight<S: Simd>(normal: Vec3s<S>, to_light: Vec3s<S>) -> Floats<S> {
    let up = Vec3s::splat(normal.simd(), Vec3::Z);
    // Smaller cosines give nothing, and would pass through subnormal numbers.
    let mut power = saturate(normal.dot((to_light.unit_or(up) + Vec3::Z).unit_or(up))).max(0.25);
    for _ in 0..5 {
        power *= power;
    }
    power
}
