//! Faces that a file has twice, wound both ways, to give each side a look of its own. SketchUp writes them, and so
//! ShapeNet is full of them. They are made one-sided, so that the camera sees the one that is turned to it.

use std::hash::BuildHasher;

use foldhash::HashMap;

use super::corners::{Attributes, Corner, Shapes};
use crate::budget::{Budget, Refusal};
use crate::scene::{Material, MaterialId, Model};

/// What shares a material.
pub type Group = (Shapes, Option<MaterialId>);

/// Hangs the groups from the model's root.
pub fn add_groups(
    model: &mut Model,
    attributes: &Attributes,
    mut groups: Vec<Group>,
    budget: &Budget,
) -> Result<(), Refusal> {
    let has_colours = !attributes.colours.is_empty();
    if groups.len() > 1 || has_colours || !attributes.uvs.is_empty() {
        for (group, twins) in take_twins(attributes, &mut groups, budget)? {
            let materials = &mut model.graph.materials;
            let own = groups[group].1.map_or(Material::plain(has_colours), |own| &materials[own]).clone();
            let one_sided = materials.insert(Material { is_one_sided: true, ..own });
            groups.push((twins, Some(one_sided)));
        }
    }
    let meshes = attributes.assemble(groups.iter().map(|(shapes, _)| shapes), budget)?;
    meshes.into_iter().for_each(|(group, mesh)| model.add_mesh(mesh, groups[group].1));
    Ok(())
}

/// Takes out the triangles whose twin looks different, and returns them with their groups' numbers.
fn take_twins(
    attributes: &Attributes,
    groups: &mut [Group],
    budget: &Budget,
) -> Result<Vec<(usize, Shapes)>, Refusal> {
    let count: usize = groups.iter().map(|(shapes, _)| shapes.triangles.len()).sum();
    let _claim = budget.claim(attributes.positions.len() + 2 * count, size_of::<u64>(), "a mesh")?;
    let hasher = foldhash::quality::FixedState::default();
    // Adding zero makes −0 the same point as 0.
    let places: Vec<u64> = attributes
        .positions
        .iter()
        .map(|&point| hasher.hash_one((point + 0.0).to_array().map(f64::to_bits)))
        .collect();
    // The keys of twins differ only in their last bit, which tells the winding.
    let key = |corners: &[Corner; 3]| {
        let [a, b, c] = corners.map(|corner| places[corner.position as usize]);
        a.wrapping_add(b).wrapping_add(c) << 1 | u64::from((a < b) ^ (b < c) ^ (c < a))
    };
    let triangles = || {
        let numbered = groups.iter().enumerate();
        numbered.flat_map(|(group, (shapes, _))| shapes.triangles.iter().map(move |corners| (group, corners)))
    };
    // A bit for each key spares most triangles the map.
    let mut sieve = vec![0_u64; count.next_power_of_two()];
    let mask = sieve.len() - 1;
    let bit = |key: u64| ((key >> 6) as usize & mask, 1_u64 << (key & 63));
    triangles().map(|(_, corners)| bit(key(corners))).for_each(|(word, bit)| sieve[word] |= bit);
    let may_have_twin = |(_, corners): &(usize, &[Corner; 3])| {
        let (word, bit) = bit(key(corners) ^ 1);
        sieve[word] & bit != 0
    };
    let look = |group: usize, corners: &[Corner; 3]| {
        let of_corner = |corner: Corner| {
            let uv = attributes.uvs.get(corner.uv as usize).map(|uv| uv.map(f32::to_bits));
            let colour = attributes.colours.get(corner.colour as usize).map(|rgb| rgb.map(f32::to_bits));
            hasher.hash_one((group, places[corner.position as usize], uv, colour))
        };
        corners.map(of_corner).into_iter().fold(0, u64::wrapping_add)
    };
    let candidates: Vec<_> = triangles().filter(may_have_twin).collect();
    let _claim = budget.claim(candidates.len(), size_of::<[u64; 5]>(), "a mesh")?;
    let looks: HashMap<u64, u64> =
        candidates.into_iter().map(|(group, corners)| (key(corners), look(group, corners))).collect();
    let differs =
        |key: u64| looks.get(&(key ^ 1)).zip(looks.get(&key)).is_some_and(|(back, front)| back != front);
    if !looks.keys().any(|&key| differs(key)) {
        return Ok(Vec::new());
    }
    let take = |(shapes, _): &mut Group| Shapes {
        triangles: shapes.triangles.extract_if(.., |corners| differs(key(corners))).collect(),
        ..Shapes::default()
    };
    Ok(groups.iter_mut().map(take).enumerate().filter(|(_, twins)| !twins.is_empty()).collect())
}
