//! A slicer's painting of filaments onto triangles.
//!
//! A triangle's paint is a tree, written in hexadecimal digits from last to first. A digit's low two bits say how many
//! sides are halved. With none, its high two bits are the filament, and 3 there means that more digits add to it.
//! Otherwise they name the corner that the split starts from, and the children follow, from last to first.

use foldhash::HashMap;

use crate::budget::{Meter, Refusal};
use crate::math::DVec3;

/// Its corners, and its filament or 0.
pub type Patch = ([u32; 3], u32);

/// Splits triangles, and remembers the middle of each side, so that neighbours share it.
#[derive(Default)]
pub struct Painter {
    middles: HashMap<[u32; 2], u32>,
}

impl Painter {
    /// `None` if the paint is damaged.
    pub fn patches(
        &mut self,
        triangle: [u32; 3],
        paint: &[u8],
        positions: &mut Vec<DVec3>,
    ) -> Option<Vec<Patch>> {
        let mut digits = paint.trim_ascii().iter().rev().map(|&digit| char::from(digit).to_digit(16));
        let (mut waiting, mut patches) = (vec![triangle], Vec::new());
        while let Some(corners) = waiting.pop() {
            let digit = digits.next()??;
            let [a, b, c] = [0, 1, 2].map(|step| corners[(step + (digit >> 2) as usize) % 3]);
            let mut middle = |from: u32, to: u32| {
                *self.middles.entry([from.min(to), from.max(to)]).or_insert_with(|| {
                    positions.push(positions[from as usize].midpoint(positions[to as usize]));
                    positions.len() as u32 - 1
                })
            };
            match digit & 3 {
                0 => {
                    let (mut filament, mut goes_on) = (digit >> 2, digit >> 2 == 3);
                    while goes_on {
                        let more = digits.next()??;
                        (filament, goes_on) = (filament.saturating_add(more), more == 15);
                    }
                    patches.push((corners, filament));
                }
                1 => {
                    let bc = middle(b, c);
                    waiting.extend([[a, b, bc], [bc, c, a]]);
                }
                2 => {
                    let (ab, ca) = (middle(a, b), middle(c, a));
                    waiting.extend([[a, ab, ca], [ab, b, ca], [b, c, ca]]);
                }
                _ => {
                    let (ab, bc, ca) = (middle(a, b), middle(b, c), middle(c, a));
                    waiting.extend([[a, ab, ca], [ab, b, bc], [bc, c, ca], [ab, bc, ca]]);
                }
            }
        }
        digits.next().is_none().then_some(patches)
    }

    /// Cuts a patch wherever a neighbour has halved one of its sides, so that the mesh stays closed.
    pub fn mended(&self, corners: [u32; 3], meter: &mut Meter) -> Result<Vec<[u32; 3]>, Refusal> {
        let middle = |from: u32, to: u32| self.middles.get(&[from.min(to), from.max(to)]);
        let (mut waiting, mut whole) = (vec![(corners, [true; 3])], Vec::new());
        while let Some((corners, is_outer)) = waiting.pop() {
            meter.add(size_of::<[u32; 24]>())?;
            let turned = |turn: usize| [0, 1, 2].map(|step| (turn + step) % 3);
            let mut outer = (0..3).filter(|&side| is_outer[side]).map(turned);
            match outer.find_map(|[a, b, c]| Some(([a, b, c], *middle(corners[a], corners[b])?))) {
                Some(([a, b, c], middle)) => waiting.extend([
                    ([corners[a], middle, corners[c]], [true, false, is_outer[c]]),
                    ([middle, corners[b], corners[c]], [true, is_outer[b], false]),
                ]),
                None => whole.push(corners),
            }
        }
        Ok(whole)
    }
}
