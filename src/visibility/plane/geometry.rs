//! A stage's shadow casters, ready for ray queries.

use super::bvh::Bvh;
use super::primitive::{Curve, Primitive};
use crate::budget::{Budget, Meter, Refusal};
use crate::math::DVec2;
use crate::scene::stage::{Footprint, ShadowCaster, Stage};

pub struct StageGeometry {
    pub size: DVec2,
    pub casters: Vec<ShadowCaster>,
    pub bvh: Bvh,
}

impl StageGeometry {
    /// The stage must have been checked.
    pub fn new(stage: &Stage, budget: &Budget) -> Result<Self, Refusal> {
        let (casters, mut primitives) = (stage.casters(budget)?, Vec::new());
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
        let size = DVec2::new(stage.size.0.into(), stage.size.1.into());
        Ok(Self { size, casters, bvh: Bvh::new(primitives) })
    }
}
