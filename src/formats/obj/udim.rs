//! UDIM textures, which have a picture for each unit square of texture coordinates: 1001 at the origin, 1002 to its
//! right and 1011 above it. Each tile gets a material of its own, so its picture is decoded only when it is seen.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use bstr::ByteSlice;

use crate::budget::{Meter, Refusal};
use crate::formats::corners::{Attributes, Corner, Shapes};
use crate::math::Vec2;

const SIDE: u32 = 10;
pub const TILES: RangeInclusive<u32> = 1001..=1000 + SIDE * SIDE;
const MARKER: &[u8] = b"<udim>";

pub fn marker_in(name: &[u8]) -> Option<usize> {
    name.to_ascii_lowercase().find(MARKER)
}

/// The name of a tile's picture.
pub fn named(name: &[u8], tile: u32) -> Vec<u8> {
    let filled = |at: usize| [&name[..at], tile.to_string().as_bytes(), &name[at + MARKER.len()..]].concat();
    marker_in(name).map_or_else(|| name.into(), filled)
}

/// A tile's least texture coordinates, with v running up.
pub fn corner(tile: u32) -> Vec2 {
    let number = tile - TILES.start();
    Vec2::new((number % SIDE) as f32, (number / SIDE) as f32)
}

/// Sorts the triangles by tile, and cuts those that lie in several. Lines and points go to the first.
pub fn split(
    Shapes { triangles, lines, points }: Shapes,
    attributes: &mut Attributes,
    meter: &mut Meter,
) -> Result<BTreeMap<u32, Shapes>, Refusal> {
    let mut tiles = BTreeMap::from([(*TILES.start(), Shapes { triangles: Vec::new(), lines, points })]);
    for triangle in triangles {
        for (column, strip) in slices(triangle.into(), 0, attributes) {
            for (row, piece) in slices(strip, 1, attributes) {
                meter.add(piece.len() * (size_of::<[Corner; 3]>() + Attributes::CORNER_BYTES))?;
                let fan = piece.windows(2).skip(1).map(|edge| [piece[0], edge[0], edge[1]]);
                tiles.entry(TILES.start() + row * SIDE + column).or_default().triangles.extend(fan);
            }
        }
    }
    tiles.retain(|_, shapes| !shapes.is_empty());
    Ok(tiles)
}

/// Cuts a convex polygon at each whole number of one texture coordinate.
fn slices(mut rest: Vec<Corner>, axis: usize, attributes: &mut Attributes) -> Vec<(u32, Vec<Corner>)> {
    // Files round coordinates that lie on a tile's edge.
    const SLACK: f32 = 1e-4;
    let at = |attributes: &Attributes, corner: Corner| {
        attributes.uvs.get(corner.uv as usize).map_or(0.0, |&[u, v]| [u, 1.0 - v][axis])
    };
    let values = || rest.iter().map(|&corner| at(attributes, corner));
    let [first, last] =
        [values().fold(f32::MAX, f32::min) + SLACK, values().fold(f32::MIN, f32::max) - SLACK]
            .map(|value| (value as u32).min(SIDE - 1));
    let mut slices = Vec::new();
    for border in first + 1..=last {
        let mut sides = [Vec::new(), Vec::new()];
        for (&from, &to) in rest.iter().zip(rest.iter().cycle().skip(1)) {
            let [start, end] = [from, to].map(|corner| at(attributes, corner) - border as f32);
            sides[usize::from(start > 0.0)].push(from);
            if (start > 0.0) != (end > 0.0) {
                let crossing = attributes.between(from, to, start / (start - end));
                sides.iter_mut().for_each(|side| side.push(crossing));
            }
        }
        let [before, beyond] = sides;
        slices.push((border - 1, before));
        rest = beyond;
    }
    slices.push((first.max(last), rest));
    slices
}
