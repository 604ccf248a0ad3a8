//! Eye-dome lighting (Boucheny, 2009): a pixel is darkened by the neighbours that are nearer than it.

use crate::film::overlay::TILE_SIDE;
use crate::film::{Overlay, SurfaceDepths};
use crate::integrator::FrameContext;
use crate::job::Job;

/// Neighbours are at most so many pixels away.
pub const REACH: usize = 16;
/// The share of light that is lost if every neighbour is far nearer.
const STRENGTH: f32 = 1.5;
/// A neighbour has half of its effect if the way to it rises this steeply toward the eye.
const HALF_SLOPE: f32 = 1.3;
const DARKEST: f32 = 0.8;

pub fn draw(frame: &FrameContext<'_>, surfaces: &SurfaceDepths, overlay: &mut Overlay, job: Job<'_>) {
    let view = &frame.view;
    // A point has one depth all over, so its neighbours are a width away.
    let facings = frame.table().instances.iter().filter_map(|instance| instance.mesh()?.facing.as_ref());
    let width =
        facings.map(|facing| facing.usual_width() / view.pixel[1]).fold(view.size[1] / 512.0, f32::max);
    let [far, near] = [0.75, 0.53].map(|share| (width * share).round().clamp(1.0, REACH as f32) as isize);
    let neighbours = [
        (far, 0),
        (-far, 0),
        (0, far),
        (0, -far),
        (near, near),
        (near, -near),
        (-near, near),
        (-near, -near),
    ];
    job.workers.each_run(&mut overlay.tiles, 1, |_, tiles| {
        let [left, top] = tiles[0].corner;
        for (x, y) in (0..TILE_SIDE * TILE_SIDE).map(|at| (left + at % TILE_SIDE, top + at / TILE_SIDE)) {
            let depth = surfaces.at(x as isize, y as isize);
            if depth.is_infinite() {
                continue;
            }
            let half = HALF_SLOPE * far as f32 * view.pixel[1] * if view.is_ortho { 1.0 } else { depth };
            let shade = |(right, down): (isize, isize)| {
                let rise = (depth - surfaces.at(x as isize + right, y as isize + down)).max(0.0);
                rise / (rise + half)
            };
            let lost = (neighbours.map(shade).into_iter().sum::<f32>() * (STRENGTH / 8.0)).min(DARKEST);
            if lost > 0.0 {
                tiles[0].shade_surface((x, y), lost);
            }
        }
    });
}
