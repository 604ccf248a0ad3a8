//! Making normals for a mesh that has none.

use arrayvec::ArrayVec;

use super::mesh::Mesh;
use crate::budget::{Budget, Meter, Refusal};
use crate::math::Vec3;

/// Faces that meet at more than 40° keep a sharp edge.
const CREASE_COSINE: f32 = 0.766;
/// Faces that are all within half of that angle of one of them have no crease between them.
const HALF_CREASE_COSINE: f32 = 0.94;
/// The triangles of a larger mesh are finer than any picture, so it stays faceted and saves the memory.
const MOST_TRIANGLES: usize = 4_000_000;
/// Around the hub of a larger fan, a face is compared with only this many others.
const MOST_NEIGHBOURS: usize = 48;

impl Mesh {
    /// Gives normals to the vertices that have none. A vertex on a crease is split.
    ///
    /// `place_of` numbers the vertices so that those at one point, as along a texture's seam, share a number. One that
    /// gets no number stays flat.
    pub fn smooth(&mut self, place_of: impl Fn(u32) -> Option<u32>, budget: &Budget) -> Result<(), Refusal> {
        if self.triangles.len() > MOST_TRIANGLES {
            return Ok(());
        }
        let claim = budget.claim(
            self.triangles.len(),
            size_of::<(Vec3, f32)>() + 3 * size_of::<[u64; 3]>() + size_of::<[u32; 3]>(),
            "a mesh's normals",
        )?;
        let face = |triangle: usize| {
            let (normal, area) = self.area_normal(triangle).normalize_and_length();
            if area > 0.0 { (normal.as_vec3(), area as f32) } else { (Vec3::ZERO, 0.0) }
        };
        let faces: Vec<(Vec3, f32)> = (0..self.triangles.len()).map(face).collect();
        let places: Vec<[u32; 3]> = self
            .triangles
            .iter()
            .map(|corners| corners.map(|vertex| place_of(vertex).unwrap_or(u32::MAX)))
            .collect();
        let corners = places.as_flattened().iter().zip(0..).filter(|(place, _)| **place != u32::MAX);
        let by_place = sorted_by_high_half(
            corners.map(|(&place, corner): (_, u64)| u64::from(place) << 32 | corner).collect(),
        );
        let is_given: Vec<bool> = self.vertices.iter().map(|vertex| vertex.normal != [0.0; 3]).collect();
        drop(claim);
        // The first copy of a vertex doubles the lists.
        let mut meter = Meter::new(budget, "a mesh's normals");
        meter.add(size_of_val(&self.vertices[..]) + size_of_val(&self.colours[..]))?;

        // Each a vertex of the file, a normal, and the vertex that has both.
        let mut made: Vec<(u32, Vec3, u32)> = Vec::new();
        let mut around = Vec::new();
        for fan in by_place.chunk_by(|a, b| a >> 32 == b >> 32).flat_map(|fan| fan.chunks(MOST_NEIGHBOURS)) {
            meter.add(made.len().saturating_sub(1) * size_of::<[f32; 12]>())?;
            made.clear();
            let fan = fan.iter().map(|&key| key as u32 as usize);
            around.clear();
            around.extend(fan.clone().map(|corner| faces[corner / 3]));
            let least_cosine = around.iter().map(|other| other.0.dot(around[0].0)).fold(1.0, f32::min);
            if least_cosine < 0.0 {
                let rims =
                    fan.clone().map(|corner| [1, 2].map(|step| places[corner / 3][(corner + step) % 3]));
                wind_alike(&mut around, &rims.collect::<ArrayVec<_, MOST_NEIGHBOURS>>());
            }
            // Away from creases all corners of a fan are smoothed with the same faces, so the last sum serves again.
            let (mut last_alike, mut smoothed) = (0, Vec3::ZERO);
            for (corner, own) in fan.zip(&around) {
                let vertex = self.triangles[corner / 3][corner % 3];
                if is_given[vertex as usize] {
                    continue;
                }
                let is_alike = |other: &(Vec3, f32)| other.0.dot(own.0) > CREASE_COSINE;
                let alike = match least_cosine > HALF_CREASE_COSINE {
                    true => u64::MAX,
                    false => around.iter().fold(0, |bits, other| bits << 1 | u64::from(is_alike(other))),
                };
                if std::mem::replace(&mut last_alike, alike) != alike {
                    let sum: Vec3 = around
                        .iter()
                        .filter(|other| is_alike(other))
                        .map(|&(normal, area)| normal * area)
                        .sum();
                    smoothed = (sum / sum.abs().max_element()).normalize_or_zero();
                }
                let normal = if own.0 == faces[corner / 3].0 { smoothed } else { -smoothed };
                self.has_normals = self.has_normals
                    || (normal.distance(faces[corner / 3].0) > 1e-5 && faces[corner / 3].1 > 0.0);
                let known = made.iter().find(|made| (made.0, made.1) == (vertex, normal)).map(|made| made.2);
                self.triangles[corner / 3][corner % 3] = known.unwrap_or_else(|| {
                    made.push((vertex, normal, self.with_normal(vertex as usize, normal)));
                    made[made.len() - 1].2
                });
            }
        }
        Ok(())
    }

    /// The vertex itself if it has no normal yet, or else a copy.
    fn with_normal(&mut self, mut vertex: usize, normal: Vec3) -> u32 {
        if self.vertices[vertex].normal != [0.0; 3] {
            self.vertices.push(self.vertices[vertex]);
            self.colours.extend(self.colours.get(vertex).copied());
            self.given.sources.extend(self.given.sources.get(vertex).copied());
            vertex = self.vertices.len() - 1;
        }
        self.vertices[vertex].normal = normal.into();
        vertex as u32
    }
}

/// A stable radix sort, which is several times as quick as comparing.
fn sorted_by_high_half(mut keys: Vec<u64>) -> Vec<u64> {
    const DIGIT_BITS: usize = 8;
    let (used, mut sorted) = (keys.iter().fold(0, |bits, key| bits | key), vec![0; keys.len()]);
    for shift in (32..64).step_by(DIGIT_BITS).take_while(|&shift| used >> shift != 0) {
        let (digit, mut starts) = (|key: u64| usize::from((key >> shift) as u8), [0; 1 << DIGIT_BITS]);
        keys.iter().for_each(|&key| starts[digit(key)] += 1);
        starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        for &key in &keys {
            sorted[starts[digit(key)]] = key;
            starts[digit(key)] += 1;
        }
        std::mem::swap(&mut keys, &mut sorted);
    }
    keys
}

/// Turns the normals of the faces around a vertex that are wound against their neighbours. Each face's rim is the place
/// that follows the vertex in it, and the one that comes before. Only an edge of exactly two faces joins them.
fn wind_alike(faces: &mut [(Vec3, f32)], rims: &[[u32; 2]]) {
    let mut is_reversed: [Option<bool>; MOST_NEIGHBOURS] = [None; _];
    let mut waiting = ArrayVec::<_, MOST_NEIGHBOURS>::new();
    for start in 0..rims.len() {
        if is_reversed[start].is_none() {
            is_reversed[start] = Some(false);
            waiting.push((start, false));
        }
        while let Some((face, is_turned)) = waiting.pop() {
            for (side, place) in rims[face].into_iter().enumerate() {
                let mut others =
                    (0..rims.len()).filter(|&other| other != face && rims[other].contains(&place));
                let (Some(other), None) = (others.next(), others.next()) else { continue };
                if is_reversed[other].is_none() {
                    // Faces that are wound alike pass along their common edge in opposite directions.
                    let is_turned = is_turned != (rims[other][side] == place);
                    is_reversed[other] = Some(is_turned);
                    waiting.push((other, is_turned));
                }
            }
        }
    }
    let reversed = faces.iter_mut().zip(is_reversed).filter(|(_, is_reversed)| *is_reversed == Some(true));
    reversed.for_each(|(face, _)| face.0 = -face.0);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Vertex;
    use crate::math::DVec3;

    #[test]
    fn the_radix_sort_agrees_with_a_stable_one() {
        let mut dice = fastrand::Rng::with_seed(1);
        for bits in [0, 5, 8, 9, 20, 32] {
            let mut keys = Vec::from_iter((0..500).map(|_| dice.u64(..) >> (32 - bits)));
            let sorted = sorted_by_high_half(keys.clone());
            keys.sort_by_key(|key| key >> 32);
            assert_eq!(sorted, keys, "{bits} bits");
        }
    }

    #[test]
    fn a_mesh_of_flats_and_creases_counts_as_having_no_normals() {
        for (lift, is_curved) in [(0.0, false), (0.2, true), (9.0, false)] {
            let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, lift]];
            let vertices = corners.map(|position| Vertex { position, ..Vertex::default() });
            let mut mesh = Mesh::new(DVec3::ZERO, vertices.into(), vec![[0, 1, 2], [2, 1, 3]]);
            mesh.smooth(Some, &Budget::default()).unwrap();
            assert_eq!(mesh.has_normals, is_curved, "{lift}");
        }
    }
}
