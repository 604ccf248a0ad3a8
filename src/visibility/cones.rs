//! Finding what may stand between some points and a light that has a size.
//!
//! A point's many shadow rays lie in one cone. Most cones meet few instances or none, and the rays need test only those.

use super::query::{PlacedLight, Query};
use super::scene_bvh::SceneBvh;
use super::table::PlacedGeometry;
use crate::geometry::Rays;
use crate::geometry::primitive::PlacedSurface;
use crate::math::lanes::*;

/// Some of a scene's listed instances, as a bit for each place in the list. The last bit stands for all later places too.
#[derive(Clone, Copy, PartialEq)]
pub struct ListedSet(pub u64);

impl ListedSet {
    pub const ALL: Self = Self(u64::MAX);
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub(super) fn contains(self, place: usize) -> bool {
        self.0 >> place.min(63) & 1 != 0
    }
}

impl SceneBvh {
    /// The listed instances that rays from the active origins to a disk of this radius around the light may meet. The given
    /// shadow rays go to its centre, and the disk faces them. A sun's radius is that at distance 1.
    #[simd]
    pub fn listed_toward<S: Simd>(
        &self,
        simd: S,
        (light, radius): (PlacedLight, f32),
        (rays, t_max): (Rays<S>, Floats<S>),
        active: Mask<S>,
    ) -> ListedSet {
        let spread = if light.is_sun { floats(simd, radius) } else { t_max.recip() * radius };
        // From the light's very centre there is no cone.
        if (active & !spread.simd_lt(1e6)).any_true() {
            return ListedSet::ALL;
        }
        let query = Query { inv_dir: rays.inv_dir(), ..Query::new(rays, t_max, active) };
        let mut found = 0;
        for (place, (&index, padded_box)) in self.listed.iter().zip(&self.listed_boxes).enumerate() {
            let met = match (padded_box, &self.table.instances[index].geometry) {
                (Some(padded_box), _) => padded_box.met_by_cone(&query, spread),
                (_, PlacedGeometry::Primitive(placed)) => match placed.untransformed() {
                    // The whole disk must be on one side of the plane.
                    Some(PlacedSurface::Plane(plane)) if light.height_over(plane).abs() > radius * 1.01 => {
                        active & light.is_across(plane, rays.origin)
                    }
                    _ => active,
                },
                _ => active,
            };
            found |= u64::from(met.any_true()) << place.min(63);
        }
        ListedSet(found)
    }
}
