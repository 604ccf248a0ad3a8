//! The light that reaches one point of a flat floor.

use super::Sightlines;
use super::piece::{Ray, TOUCH};
use super::viewer::Viewer;
use crate::math::{DVec2, DVec3, Vec3};
use crate::scene::stage::{Blocker, Light};

/// How many rays stand for the width of a light that has a size.
const RAYS: u32 = 128;

pub struct Lamp {
    light: Light,
    /// The blockers that shut it in.
    enclosures: Vec<usize>,
}

impl Lamp {
    pub fn new(light: &Light, stage: &Sightlines) -> Self {
        let position = DVec2::from(light.position);
        let touched = Viewer::new(stage, position).touched;
        let encloses = |&index: &usize| {
            let blocker = &stage.blockers[index];
            holds(blocker, position)
                && blocker.tint == Vec3::ZERO
                && blocker.height >= light.height
                && touched.iter().all(|piece| piece.blocker != index)
        };
        Self { light: *light, enclosures: (0..stage.blockers.len()).filter(encloses).collect() }
    }

    pub fn light_at(&self, point: DVec2, stage: &Sightlines) -> DVec3 {
        let (light, position) = (&self.light, DVec2::from(self.light.position));
        let strength = self.strength(point - position);
        if strength == 0.0 || !self.enclosures.iter().all(|&index| holds(&stage.blockers[index], point)) {
            return DVec3::ZERO;
        }
        let across = (position - point).normalize_or(DVec2::X).perp() * light.size;
        let rays = if light.size > 0.0 { RAYS } else { 1 };
        let (mut passed, mut area) = (DVec3::ZERO, 0.0);
        for offset in (0..rays).map(|ray| f64::from(2 * ray + 1) / f64::from(rays) - 1.0) {
            // Each ray stands for one upright strip of the light's disc.
            let strip = (1.0 - offset * offset).sqrt();
            passed += self.passed(point, position + across * offset, stage) * strip;
            area += strip;
        }
        Vec3::from(light.colour).as_dvec3() * strength * passed / area
    }

    /// What it gives at this offset when nothing is in the way.
    fn strength(&self, offset: DVec2) -> f64 {
        let light = &self.light;
        if offset.length() >= light.reach() {
            return 0.0;
        }
        let cone = light.cone_cosines().zip(offset.try_normalize()).map_or(1.0, |([core, edge], outward)| {
            let cosine = outward.dot(DVec2::from(light.direction).normalize_or_zero());
            let share = ((cosine - edge) / (core - edge).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            share * share * (3.0 - 2.0 * share)
        });
        let distance = offset.extend(light.height).length().max(f64::MIN_POSITIVE);
        let ([constant, linear, quadratic], scaled) = (light.falloff, distance / light.radius);
        light.intensity * cone * light.height
            / distance
            / (constant + (linear + quadratic * scaled) * scaled).max(1.0)
    }

    /// The share of each colour that gets to the point from one place on the light.
    fn passed(&self, point: DVec2, target: DVec2, stage: &Sightlines) -> DVec3 {
        let (direction, length) = (target - point).normalize_and_length();
        let ray = Ray { origin: point, direction };
        let (mut passed, mut met) = ([DVec3::ONE; 2], Vec::new());
        stage.tree.walk(&ray, length, |piece, reach| {
            let blocker = &stage.blockers[piece.blocker];
            // The ray climbs to the light, and so clears a low blocker beyond some distance.
            let cleared = length * (blocker.height / self.light.height).min(1.0) - TOUCH;
            for (side, distance) in piece.curve.crossing(&ray).into_iter().enumerate() {
                if distance < cleared && !met.contains(&(piece.blocker, side)) {
                    met.push((piece.blocker, side));
                    if !holds(blocker, point) {
                        passed[side] *= blocker.tint.as_dvec3();
                    }
                }
            }
            if passed == [DVec3::ZERO; 2] {
                *reach = -1.0;
            }
        });
        passed[0].max(passed[1])
    }
}

fn holds(blocker: &Blocker, point: DVec2) -> bool {
    point.cmpge(blocker.bounds[0]).all() && point.cmple(blocker.bounds[1]).all() && blocker.contains(point)
}
