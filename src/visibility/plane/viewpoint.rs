//! Casting rays from one point, which may itself lie on outlines.

use super::geometry::StageGeometry;
use super::primitive::{Primitive, Ray, Sides};
use crate::math::DVec2;

pub struct Viewpoint<'a> {
    pub stage: &'a StageGeometry,
    pub at: DVec2,
    /// A bit for each layer that it sees through.
    ignores: u64,
    /// The primitives that it lies on.
    pub touched: Vec<Primitive>,
}

/// Where a ray ends: at a primitive, or else at `t_max`.
#[derive(Clone, Copy)]
pub struct RayEnd {
    pub distance: f64,
    pub primitive: Option<Primitive>,
}

impl<'a> Viewpoint<'a> {
    pub fn new(stage: &'a StageGeometry, at: DVec2, ignores: u64) -> Self {
        let mut touched = Vec::new();
        stage.bvh.traverse(&Ray { origin: at, direction: DVec2::X }, 0.0, |primitive, _| {
            let counts = !stage.casters[primitive.caster].is_on_any(ignores);
            touched.extend((counts && primitive.curve.touches(at)).then_some(*primitive));
        });
        Self { stage, at, ignores, touched }
    }

    pub fn cast(&self, direction: DVec2, t_max: f64) -> RayEnd {
        let [one, other] = self.cast_sides(direction, t_max);
        if other.distance > one.distance { other } else { one }
    }

    pub fn cast_sides(&self, direction: DVec2, t_max: f64) -> Sides<RayEnd> {
        let ray = Ray { origin: self.at, direction };
        let mut ends = [RayEnd { distance: t_max, primitive: None }; 2];
        for primitive in &self.touched {
            for (end, enters) in ends.iter_mut().zip(self.enters(&ray, primitive.caster)) {
                if enters {
                    *end = RayEnd { distance: 0.0, primitive: Some(*primitive) };
                }
            }
        }
        self.stage.bvh.traverse(&ray, t_max, |primitive, t_max| {
            for (end, distance) in ends.iter_mut().zip(primitive.curve.intersect(&ray)) {
                if distance < end.distance && !self.stage.casters[primitive.caster].is_on_any(self.ignores) {
                    *end = RayEnd { distance, primitive: Some(*primitive) };
                }
            }
            *t_max = ends[0].distance.max(ends[1].distance);
        });
        ends
    }

    /// Whether a ray from a caster's outline heads inside it, which it does if it then crosses the outline an odd
    /// number of times.
    fn enters(&self, ray: &Ray, caster: usize) -> Sides<bool> {
        let (mut is_odd, own) = ([false; 2], &self.stage.casters[caster]);
        if !own.is_line() {
            self.stage.bvh.traverse(ray, own.bounds[0].distance(own.bounds[1]), |primitive, _| {
                if primitive.caster == caster {
                    let crossing = primitive.curve.intersect(ray);
                    is_odd = [0, 1].map(|side| is_odd[side] != crossing[side].is_finite());
                }
            });
        }
        is_odd
    }
}
