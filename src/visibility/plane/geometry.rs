//! A stage's shadow casters, ready for ray queries.

use super::bvh::Bvh;
use super::primitive::{Curve, Primitive};
use crate::budget::{Budget, Meter, Refusal};
use crate::math::DVec2;
use crate::scene::stage::{Footprint, ShadowCaster};

pub struct StageGeometry {
    /// The box that a region of sight ends at.
    pub bounds: [DVec2; 2],
    pub casters: Vec<ShadowCaster>,
    pub bvh: Bvh,
}

impl StageGeometry {
    pub fn new(casters: Vec<ShadowCaster>, bounds: [DVec2; 2], budget: &Budget) -> Result<Self, Refusal> {
        let mut primitives = Vec::new();
        let mut meter = Meter::new(budget, "the stage's BVH");
        for (caster, ShadowCaster { footprint, .. }) in casters.iter().enumerate() {
            match footprint {
                &Footprint::Circle { centre, radius } => {
                    primitives.push(Primitive { curve: Curve::Circle(centre, radius), caster })
                }
                Footprint::Edges { edges, .. } => {
                    // The boxes take less than the primitives.
                    meter.add(2 * edges.len() * size_of::<Primitive>())?;
                    primitives
                        .extend(edges.iter().map(|&ends| Primitive { curve: Curve::Edge(ends), caster }));
                }
            }
        }
        Ok(Self { bounds, casters, bvh: Bvh::new(primitives) })
    }
}
