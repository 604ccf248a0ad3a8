//! Rays from one point, which may lie on outlines.

use super::Sightlines;
use super::piece::{Piece, Ray, Sides};
use crate::math::DVec2;
use crate::scene::stage::Footing;

pub struct Viewer<'a> {
    pub stage: &'a Sightlines,
    pub at: DVec2,
    /// The pieces that it stands on.
    pub touched: Vec<Piece>,
}

/// Where a ray ends: at a piece, or else at the end of its reach.
#[derive(Clone, Copy)]
pub struct Stop {
    pub distance: f64,
    pub piece: Option<Piece>,
}

impl<'a> Viewer<'a> {
    pub fn new(stage: &'a Sightlines, at: DVec2) -> Self {
        let mut touched = Vec::new();
        stage.tree.walk(&Ray { origin: at, direction: DVec2::X }, 0.0, |piece, _| {
            touched.extend(piece.curve.touches(at).then_some(*piece));
        });
        Self { stage, at, touched }
    }

    pub fn stop(&self, direction: DVec2, reach: f64) -> Stop {
        let [one, other] = self.stops(direction, reach);
        if other.distance > one.distance { other } else { one }
    }

    pub fn stops(&self, direction: DVec2, reach: f64) -> Sides<Stop> {
        let ray = Ray { origin: self.at, direction };
        let mut stops = [Stop { distance: reach, piece: None }; 2];
        for piece in &self.touched {
            for (stop, enters) in stops.iter_mut().zip(self.enters(&ray, piece.blocker)) {
                if enters {
                    *stop = Stop { distance: 0.0, piece: Some(*piece) };
                }
            }
        }
        self.stage.tree.walk(&ray, reach, |piece, reach| {
            for (stop, distance) in stops.iter_mut().zip(piece.curve.crossing(&ray)) {
                if distance < stop.distance {
                    *stop = Stop { distance, piece: Some(*piece) };
                }
            }
            *reach = stops[0].distance.max(stops[1].distance);
        });
        stops
    }

    /// Whether a ray from a blocker's outline heads inside it: then it crosses the rest an odd number of times.
    fn enters(&self, ray: &Ray, blocker: usize) -> Sides<bool> {
        let (mut is_odd, own) = ([false; 2], &self.stage.blockers[blocker]);
        if !matches!(own.footing, Footing::Edges { is_closed: false, .. }) {
            self.stage.tree.walk(ray, own.bounds[0].distance(own.bounds[1]), |piece, _| {
                if piece.blocker == blocker {
                    let crossing = piece.curve.crossing(ray);
                    is_odd = [0, 1].map(|side| is_odd[side] != crossing[side].is_finite());
                }
            });
        }
        is_odd
    }
}
