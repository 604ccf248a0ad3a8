//! The triangles that stand for a disc or a sphere of radius 1, as a camera sees it.

use std::sync::LazyLock;

use crate::math::Vec3;

/// Its corners are to the camera's right, up, and toward the camera.
pub type Piece = [Vec3; 3];

/// The sides around and the rings from the middle to the rim, for points up to so many pixels wide.
const LEVELS: [(f32, usize, usize); 3] = [(6.0, 8, 1), (28.0, 16, 2), (f32::INFINITY, 32, 4)];

static DISCS: LazyLock<[Vec<Piece>; 3]> = LazyLock::new(|| LEVELS.map(|(_, sides, _)| dome(sides, 1, 0.0)));
static SPHERES: LazyLock<[Vec<Piece>; 3]> =
    LazyLock::new(|| LEVELS.map(|(_, sides, rings)| dome(sides, rings, 1.0)));

/// Enough for a point that is so many pixels wide, but no more than `most` unless those are the fewest.
pub fn pieces(is_sphere: bool, width: f32, most: usize) -> &'static [Piece] {
    let (levels, wanted) =
        (if is_sphere { &*SPHERES } else { &*DISCS }, LEVELS.iter().take_while(|level| width > level.0));
    let fitting = levels[..=wanted.count()].iter().rfind(|pieces| pieces.len().next_power_of_two() <= most);
    fitting.unwrap_or(&levels[0])
}

fn dome(sides: usize, rings: usize, height: f32) -> Vec<Piece> {
    let corner = |side: usize, ring: usize| {
        let (y, x) = libm::sincosf(std::f32::consts::TAU * (side % sides) as f32 / sides as f32);
        let (outward, rise) = libm::sincosf(std::f32::consts::FRAC_PI_2 * ring as f32 / rings as f32);
        Vec3::new(x * outward, y * outward, rise.max(0.0) * height)
    };
    let mut pieces = Vec::new();
    for (ring, side) in (0..rings * sides).map(|at| (at / sides, at % sides)) {
        pieces.push([corner(side, ring), corner(side, ring + 1), corner(side + 1, ring + 1)]);
        pieces.extend(
            (ring > 0).then(|| [corner(side, ring), corner(side + 1, ring + 1), corner(side + 1, ring)]),
        );
    }
    pieces
}
