//! PlayCanvas's compressed PLY. A splat is four words, whose fields are steps within the ranges of its chunk.

use std::f32::consts::SQRT_2;

use super::body::Body;
use super::header::{Element, Header};
use super::splats::harmonics_of;
use crate::budget::Meter;
use crate::formats::failure::Outcome;
use crate::formats::splats::{RawSplat, SplatList, with_largest};
use crate::geometry::Splats;
use crate::math::Vec3;

const CHUNK: usize = 256;
const WORDS: [&[&str]; 4] =
    [&["packed_position"], &["packed_rotation"], &["packed_scale"], &["packed_color"]];

/// The least and the greatest position, logarithm of scale, and colour.
type Chunk = [[Vec3; 2]; 3];

pub fn are_in(vertices: &Element<'_>) -> bool {
    vertices.find_all(WORDS).is_some()
}

pub fn read(header: &Header<'_>, mut body: Body<'_>) -> Outcome<Option<Splats>> {
    let (mut chunks, mut words, mut harmonics) =
        (Vec::<Chunk>::new(), Vec::<[u32; 4]>::new(), Vec::<u8>::new());
    let (mut meter, mut per_splat) = (Meter::new(body.budget, "the splats"), 0);
    for element in &header.elements {
        let (range_places, word_places, harmonic_places) =
            (ranges_in(element), element.find_all(WORDS), harmonics_of(element));
        per_splat = per_splat.max(harmonic_places.len());
        body.each(element, |record| {
            if let [Some(_), Some(_), _] = range_places {
                meter.add(size_of::<Chunk>())?;
                let ends = |ends: [[usize; 3]; 2]| ends.map(|end| end.map(|at| record[at][0] as f32).into());
                chunks.push(range_places.map(|places| places.map_or([Vec3::ZERO, Vec3::ONE], ends)));
            }
            meter.add(size_of::<[u32; 4]>() + harmonic_places.len())?;
            words.extend(word_places.map(|places| places.map(|at| record[at][0] as i64 as u32)));
            harmonics.extend(harmonic_places.iter().map(|&at| record[at][0] as u8));
            Ok(())
        })?;
    }
    if chunks.len() < words.len().div_ceil(CHUNK) || harmonics.len() < words.len() * per_splat {
        return Err(format!("its {} splats lack some of their chunks or harmonics", words.len()));
    }

    let mut list = SplatList::new(words.len(), per_splat / 3, body.defects, body.budget)?;
    for (number, &[position, rotation, scale, colour]) in words.iter().enumerate() {
        let share = |word: u32, shift: u32, bits: u32| {
            (word >> shift & ((1 << bits) - 1)) as f32 / ((1 << bits) - 1) as f32
        };
        let three = |word: u32| Vec3::new(share(word, 21, 11), share(word, 11, 10), share(word, 0, 11));
        let within = |range: usize, shares: Vec3| {
            let [low, high] = chunks[number / CHUNK][range];
            low + (high - low) * shares
        };
        let others = [20, 10, 0].map(|shift| (share(rotation, shift, 10) - 0.5) * SQRT_2);
        let [w, x, y, z] = with_largest(others, (rotation >> 30) as usize);
        let splat = RawSplat {
            centre: within(0, three(position)),
            rotation: [x, y, z, w],
            log_scale: within(1, three(scale)),
            opacity: share(colour, 0, 8),
            colour: within(2, [24, 16, 8].map(|shift| share(colour, shift, 8)).into()),
        };
        list.add(number, splat, |coefficient, channel| {
            (f32::from(harmonics[number * per_splat + channel * (per_splat / 3) + coefficient]) + 0.5) / 32.0
                - 4.0
        })?;
    }
    body.finish();
    Ok(list.finish())
}

/// The places of a [`Chunk`]'s numbers. Older files have no ranges of colours.
fn ranges_in(element: &Element<'_>) -> [Option<[[usize; 3]; 2]>; 3] {
    let end = |end: &str, names: [&str; 3]| {
        let [x, y, z] = names.map(|name| format!("{end}_{name}"));
        element.find_all([&[&*x], &[&*y], &[&*z]])
    };
    [["x", "y", "z"], ["scale_x", "scale_y", "scale_z"], ["r", "g", "b"]]
        .map(|names| Some([end("min", names)?, end("max", names)?]))
}
