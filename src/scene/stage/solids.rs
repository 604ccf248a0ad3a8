//! Joining casters that touch into solids, so that no seam between them casts a shadow.
//!
//! A solid is spared its own shadow, so most need only a common number. One that light fades into is not spared, and
//! neither are a map's walls, or a whole level would be lit through itself. Those cast with their boundary alone.

use super::camera::{box_around, boxes_meet};
use super::caster::{Footprint, ShadowCaster};
use crate::budget::{Budget, Refusal};
use crate::math::{DVec2, distance_to_edge};

/// Things that are closer than this touch.
const GAP: f64 = 1e-4;

pub fn join(casters: &mut Vec<ShadowCaster>, budget: &Budget) -> Result<(), Refusal> {
    let mut parents: Vec<usize> = (0..casters.len()).collect();
    let root = |parents: &mut [usize], mut at: usize| {
        while parents[at] != at {
            (parents[at], at) = (parents[parents[at]], parents[at]);
        }
        at
    };
    each_pair(casters, budget, &mut |a, b| {
        let [one, other] = [a, b].map(|at| root(&mut parents, at));
        if one != other && are_alike(&casters[a], &casters[b]) && touch(&casters[a], &casters[b]) {
            parents[one.max(other)] = one.min(other);
        }
    })?;
    for at in 0..casters.len() {
        let solid = root(&mut parents, at);
        casters[solid].solid_bounds =
            box_around(casters[solid].solid_bounds.into_iter().chain(casters[at].bounds));
        casters[at].solid = solid as i32;
    }
    (0..casters.len())
        .for_each(|at| casters[at].solid_bounds = casters[casters[at].solid as usize].solid_bounds);
    let fading = |caster: &ShadowCaster| caster.depth.is_finite();
    let boundaries = boundaries(casters, &fading, usize::MAX, budget)?;
    casters.extend(boundaries);
    Ok(())
}

fn are_alike(a: &ShadowCaster, b: &ShadowCaster) -> bool {
    (a.height, a.tint, a.layer, a.depth, a.is_line()) == (b.height, b.tint, b.layer, b.depth, b.is_line())
}

fn touch(a: &ShadowCaster, b: &ShadowCaster) -> bool {
    match (&a.footprint, &b.footprint) {
        (Footprint::Circle { centre, radius }, Footprint::Circle { centre: other, radius: more }) => {
            centre.distance(*other) <= radius + more + GAP
        }
        (Footprint::Circle { centre, radius }, Footprint::Edges { edges, .. }) => {
            edges.iter().any(|&edge| distance_to_edge(*centre, edge) <= radius + GAP) || b.contains(*centre)
        }
        (Footprint::Edges { .. }, Footprint::Circle { .. }) => touch(b, a),
        (Footprint::Edges { edges, .. }, Footprint::Edges { edges: others, .. }) => {
            let is_near = |edge: &&[DVec2; 2], caster: &ShadowCaster| {
                boxes_meet(box_around(**edge), caster.bounds, GAP)
            };
            let near: Vec<_> = others.iter().filter(|edge| is_near(edge, a)).collect();
            let meet = |one: [DVec2; 2], other: [DVec2; 2]| {
                meetings(one, other).next().is_some() || meetings(other, one).next().is_some()
            };
            edges
                .iter()
                .filter(|edge| is_near(edge, b))
                .any(|&one| near.iter().any(|&&other| meet(one, other)))
                || edges.first().is_some_and(|edge| b.contains(edge[0]))
                || others.first().is_some_and(|edge| a.contains(edge[0]))
        }
    }
}

/// The points of an edge at which another ends or crosses it.
fn meetings(edge @ [from, to]: [DVec2; 2], other @ [start, end]: [DVec2; 2]) -> impl Iterator<Item = DVec2> {
    let (run, others) = (to - from, end - start);
    let [share, of_other] = [others, run].map(|way| (start - from).perp_dot(way) / run.perp_dot(others));
    let ends = other.into_iter().filter(move |&end| distance_to_edge(end, edge) <= GAP);
    let crosses =
        (0.0..=1.0).contains(&share) && (0.0..=1.0).contains(&of_other) && ends.clone().next().is_none();
    ends.chain(crosses.then(|| from + run * share))
}

/// Takes the shadows from the `chosen` casters, and returns a caster for the boundary of each of their solids.
///
/// Those from `own` onward only hide the others' edges. Casters are of one solid if they have its number and are alike.
pub fn boundaries(
    casters: &mut [ShadowCaster],
    chosen: &dyn Fn(&ShadowCaster) -> bool,
    own: usize,
    budget: &Budget,
) -> Result<Vec<ShadowCaster>, Refusal> {
    let has_sides =
        |caster: &ShadowCaster| !matches!(caster.footprint, Footprint::Edges { is_oriented: false, .. });
    for caster in casters.iter_mut().filter(|caster| chosen(caster) && has_sides(caster)) {
        let footprint =
            Footprint::Edges { edges: caster.footprint.edges().into(), is_closed: true, is_oriented: true };
        *caster = ShadowCaster { casts: false, spares_solid: false, ..caster.with(footprint) };
    }
    if casters.iter().all(|caster| caster.casts) {
        return Ok(Vec::new());
    }
    let mut neighbours = vec![Vec::new(); casters.len()];
    each_pair(casters, budget, &mut |a, b| {
        if !(casters[a].casts || casters[b].casts)
            && casters[a].solid == casters[b].solid
            && are_alike(&casters[a], &casters[b])
        {
            neighbours[a].push(&casters[b]);
            neighbours[b].push(&casters[a]);
        }
    })?;
    let mut solids = std::collections::BTreeMap::new();
    for (caster, neighbours) in casters.iter().zip(&neighbours).take(own).filter(|(caster, _)| !caster.casts)
    {
        budget.check()?;
        let key = (caster.solid, caster.height.to_bits(), caster.tint.to_array().map(f32::to_bits));
        let (_, exposed) = solids.entry(key).or_insert((caster, Vec::new()));
        caster.footprint.edges().iter().for_each(|&edge| add_exposed(edge, neighbours, exposed));
    }
    let boundary = |(first, edges): (&ShadowCaster, Vec<_>)| {
        let footprint = Footprint::Edges { edges: lengthened(edges), is_closed: false, is_oriented: true };
        ShadowCaster { casts: true, colour: None, ..first.with(footprint) }
    };
    Ok(solids.into_values().filter(|(_, edges)| !edges.is_empty()).map(boundary).collect())
}

/// Adds the parts of an edge that have no neighbour on their outer side.
fn add_exposed(edge @ [from, to]: [DVec2; 2], neighbours: &[&ShadowCaster], exposed: &mut Vec<[DVec2; 2]>) {
    let near: Vec<_> =
        neighbours.iter().filter(|other| boxes_meet(box_around(edge), other.bounds, GAP)).collect();
    let mut cuts = vec![from, to];
    for other in &near {
        cuts.extend(other.footprint.edges().iter().flat_map(|&other| meetings(edge, other)));
    }
    cuts.sort_by(|a, b| a.dot(to - from).total_cmp(&b.dot(to - from)));
    let outward = -(to - from).perp().normalize_or_zero() * 2.0 * GAP;
    let is_exposed = |&[start, end]: &[DVec2; 2]| {
        start != end && !near.iter().any(|other| other.contains(start.midpoint(end) + outward))
    };
    exposed.extend(cuts.array_windows().copied().filter(is_exposed));
}

/// Joins the level and the upright edges that continue each other.
fn lengthened(mut edges: Vec<[DVec2; 2]>) -> Vec<[DVec2; 2]> {
    let key = |&[from, to]: &[DVec2; 2]| {
        let way = (to - from).normalize_or_zero() + 0.0;
        [way.x, way.y, way.perp_dot(from) + 0.0, way.dot(from)]
    };
    edges.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
    edges.dedup_by(|next, last| {
        let continues = last[1] == next[0] && key(next)[..2] == key(last)[..2];
        last[1] = if continues { next[1] } else { last[1] };
        continues
    });
    edges
}

/// Calls `visit` with each two casters whose boxes touch, by halving sets of them.
fn each_pair(
    casters: &[ShadowCaster],
    budget: &Budget,
    visit: &mut dyn FnMut(usize, usize),
) -> Result<(), Refusal> {
    const FEW: usize = 6;
    let around = |set: &[usize]| box_around(set.iter().flat_map(|&at| casters[at].bounds));
    let halves = |mut set: Vec<usize>| {
        let ([low, high], middle) = (around(&set), set.len() / 2);
        let centre =
            |&at: &usize| (casters[at].bounds[0] + casters[at].bounds[1])[(high - low).max_position()];
        set.select_nth_unstable_by(middle, |a, b| centre(a).total_cmp(&centre(b)));
        [set.split_off(middle), set]
    };
    // Each is a set whose own pairs are wanted, or two sets whose common pairs are.
    let mut waiting = vec![((0..casters.len()).collect::<Vec<_>>(), None::<Vec<usize>>)];
    while let Some((mut set, others)) = waiting.pop() {
        budget.check()?;
        let Some(mut others) = others else {
            if set.len() > 1 {
                let [one, other] = halves(set);
                waiting.extend([(one.clone(), None), (other.clone(), None), (one, Some(other))]);
            }
            continue;
        };
        let meets = |at: usize, bounds| boxes_meet(casters[at].bounds, bounds, GAP);
        let bounds = around(&others);
        set.retain(|&at| meets(at, bounds));
        let bounds = around(&set);
        others.retain(|&at| meets(at, bounds));
        if set.len().min(others.len()) <= FEW {
            for &a in &set {
                others.iter().filter(|&&b| meets(a, casters[b].bounds)).for_each(|&b| visit(a, b));
            }
        } else {
            let (larger, smaller) = if set.len() > others.len() { (set, others) } else { (others, set) };
            waiting.extend(halves(larger).map(|half| (half, Some(smaller.clone()))));
        }
    }
    Ok(())
}
