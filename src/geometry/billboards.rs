//! Points and lines. Each is a few triangles that face the camera: a quad, or the pieces of a disc or a sphere.
//!
//! None of those is stored. BVHs and clusters are built once over the bare points and lines, and their boxes are padded.
//! A triangle's number has its element's in the high bits, and its piece's in the low ones.

use super::mesh::Mesh;
use super::round_points::{self, Piece};
use super::transform::RenderTransform;
use crate::math::lanes::*;
use crate::math::{Mat3, Vec3, Vec3s};
use crate::settings::{PointShape, PointSize};

/// A line comes toward the eye by this many half widths, so that one on a surface shows whole, in a corner too.
const LINE_LIFT: f32 = 4.0;
/// For each of a quad's two triangles, its corners among the quad's. Corners 0 and 1 belong to the line's start.
const QUAD: [[usize; 3]; 2] = [[0, 2, 1], [0, 3, 2]];

#[derive(Clone, Copy)]
pub struct PointStyle {
    pub size: Option<PointSize>,
    pub shape: PointShape,
    /// Their default width, over the spacing that they have when they fill the picture. At 1.1 an even cloud just closes up.
    pub spread: f32,
}

impl Default for PointStyle {
    fn default() -> Self {
        Self { size: None, shape: PointShape::default(), spread: 1.1 }
    }
}

/// How one instance's points or lines face one camera.
#[derive(Clone, Copy, Default)]
pub struct Facing {
    /// From object space to view space, whose axes are the camera's right, up and forward, and back again.
    to_view: Mat3,
    view_offset: Vec3,
    to_object: Mat3,
    /// Half a billboard's width is this, times the depth unless the view is orthographic, and at least the radius.
    half_width: f32,
    radius: f32,
    /// The most that a corner comes toward the eye, in half widths. That keeps its place in the picture.
    lift: f32,
    /// Those of a disc or a sphere. A quad has none.
    pieces: &'static [Piece],
    is_ortho: bool,
    has_lines: bool,
    /// The least and the greatest depth of the mesh's box.
    depths: [f32; 2],
}

/// Eight points or lines, ready to be cut into triangles.
pub struct Billboards<'a, S: Simd> {
    facing: &'a Facing,
    /// The corners of the quads, or else the centre of a round point and its radii to the right and up.
    frame: [Vec3s<S>; 4],
    half_width: Floats<S>,
}

impl Facing {
    /// The camera is at the origin of render space, and `axes` are its right, up and forward. `pixel` is the height of
    /// a pixel at depth 1, and `height` is the picture's in pixels.
    pub fn new(
        (mesh, style): (&Mesh, PointStyle),
        transform: &RenderTransform,
        axes: Mat3,
        (pixel, height): (f32, f32),
        is_ortho: bool,
    ) -> Self {
        let has_lines = !mesh.lines.is_empty();
        let spacing = style.spread * height / (mesh.vertex_count() as f32).sqrt();
        let (width_in_pixels, radius) = match style.size {
            _ if has_lines => ((height / 600.0).max(1.5), 0.0),
            Some(PointSize::Pixels(width)) => (width as f32, 0.0),
            Some(PointSize::Units(width)) => (1.0, width as f32 / 2.0),
            None => (spacing.clamp(1.5, (height / 60.0).max(2.0)), 0.0),
        };
        let to_view = axes.transpose() * transform.to_render;
        let view_offset = axes.transpose() * transform.position;
        let middle = to_view.row(2).dot(mesh.bounds.centre().as_vec3()) + view_offset.z;
        let half_depth = to_view.row(2).abs().dot(mesh.bounds.size().as_vec3()) / 2.0;
        let is_sphere = style.shape == PointShape::Sphere && !has_lines;
        let mut facing = Self {
            to_view,
            view_offset,
            to_object: transform.to_object * axes,
            half_width: width_in_pixels * pixel / 2.0,
            radius,
            lift: if has_lines { LINE_LIFT } else { f32::from(is_sphere) },
            pieces: &[],
            is_ortho,
            has_lines,
            depths: [middle - half_depth, middle + half_depth],
        };
        if style.shape != PointShape::Square && !has_lines {
            let most = i32::MAX as usize / mesh.elements();
            facing.pieces = round_points::pieces(is_sphere, facing.usual_width() / pixel, most);
        }
        facing
    }

    /// How wide its billboards are in the picture plane, at about the middle of the mesh.
    pub fn usual_width(&self) -> f32 {
        let [nearest, farthest] = self.depths;
        2.0 * self.half_width_in_plane(((nearest + farthest) / 2.0).max((farthest - nearest) / 4.0))
    }

    /// How many triangles each point or line has.
    #[inline(always)]
    pub fn piece_count(&self) -> usize {
        self.pieces.len().max(QUAD.len())
    }

    /// How many bits of a triangle's number tell its piece.
    #[inline(always)]
    pub fn piece_bits(&self) -> u32 {
        usize::BITS - (self.piece_count() - 1).leading_zeros()
    }

    /// Whether each corner of a piece belongs to the end of its line, and not to the start.
    #[inline(always)]
    pub fn corners_at_end(piece: usize) -> [bool; 3] {
        QUAD[piece % 2].map(|corner| corner >= 2)
    }

    /// Whether they have normals of their own.
    #[inline(always)]
    pub fn are_spheres(&self) -> bool {
        self.lift > 0.0 && !self.has_lines
    }

    /// Those for the lines between these points of object space. A point is a line of no length.
    #[inline(always)]
    pub fn billboards<S: Simd>(&self, start: Vec3s<S>, end: Vec3s<S>) -> Billboards<'_, S> {
        let simd = start.simd();
        let (right, up) =
            (Vec3s::splat(simd, self.to_object.x_axis), Vec3s::splat(simd, self.to_object.y_axis));
        let at_start = self.half_width_at(self.depth(start));
        if !self.pieces.is_empty() {
            return Billboards {
                facing: self,
                frame: [start, right * at_start, up * at_start, start],
                half_width: at_start,
            };
        }
        let (mut along, mut across) = (right, up);
        if self.has_lines {
            let from = start.transformed(&self.to_view) + self.view_offset;
            let sight = if self.is_ortho { Vec3s::splat(simd, Vec3::Z) } else { from };
            let sideways = sight.cross((end - start).transformed(&self.to_view));
            let Vec3s { x, y, .. } =
                Vec3s { z: floats(simd, 0.0), ..sideways }.unit_or(Vec3s::splat(simd, Vec3::Y));
            (along, across) = (right * y - up * x, right * x + up * y);
        }
        let (at_end, rising, falling) = (self.half_width_at(self.depth(end)), along + across, along - across);
        let mut frame = [
            start - rising * at_start,
            start - falling * at_start,
            end + rising * at_end,
            end + falling * at_end,
        ];
        if self.has_lines {
            for (corner, half_width) in frame.iter_mut().zip([at_start, at_start, at_end, at_end]) {
                *corner = self.lifted(*corner, half_width * LINE_LIFT);
            }
        }
        Billboards { facing: self, frame, half_width: at_start }
    }

    /// Moves points so far toward the eye, but no more than half way.
    #[inline(always)]
    fn lifted<S: Simd>(&self, points: Vec3s<S>, distance: Floats<S>) -> Vec3s<S> {
        if self.is_ortho {
            return points - Vec3s::splat(distance.simd, self.to_object.z_axis) * distance;
        }
        let seen = points.transformed(&self.to_view) + self.view_offset;
        let share = (distance / seen.length_squared().sqrt().max(f32::MIN_POSITIVE)).min(0.5);
        points - seen.transformed(&self.to_object) * share
    }

    /// A bound on how far a billboard reaches from its point or line, along the camera's right or up, at these depths.
    #[inline(always)]
    pub fn reach_at<S: Simd>(&self, depth: Floats<S>) -> Floats<S> {
        self.half_width_at(depth) * self.corner_factor()
    }

    /// The same toward the eye, unless it is 0.
    #[inline(always)]
    pub fn lift_at<S: Simd>(&self, depth: Floats<S>) -> Option<Floats<S>> {
        if self.lift > 0.0 { Some(self.half_width_at(depth) * (self.lift * 1.001)) } else { None }
    }

    /// The first bound in the picture plane, for any depth of the mesh.
    pub fn reach_in_picture_plane(&self) -> f32 {
        self.half_width_in_plane(self.depths[0]) * self.corner_factor()
    }

    /// A bound on how far a billboard reaches in any direction of render space.
    pub fn reach(&self) -> f32 {
        self.greatest_half_width() * (self.corner_factor() * std::f32::consts::SQRT_2 + self.lift)
    }

    /// The same along each axis of object space.
    pub fn object_padding(&self) -> Vec3 {
        let Mat3 { x_axis: right, y_axis: up, z_axis: forward } = self.to_object.abs();
        ((right + up) * self.corner_factor() + (right + up + forward) * self.lift)
            * self.greatest_half_width()
    }

    /// A grey that fades with depth. It gives shape to a point cloud that has neither colours nor normals.
    #[inline(always)]
    pub fn depth_cue<S: Simd>(&self, points: Vec3s<S>) -> Floats<S> {
        let [nearest, farthest] = self.depths;
        saturate((self.depth(points) - nearest) / (farthest - nearest)) * -0.85 + 1.0
    }

    /// A line's quad may be turned on the screen, so that a corner points along an axis. Both cases allow for rounding.
    #[inline(always)]
    fn corner_factor(&self) -> f32 {
        if self.has_lines { 1.42 } else { 1.001 }
    }

    #[inline(always)]
    fn depth<S: Simd>(&self, points: Vec3s<S>) -> Floats<S> {
        points.dot(self.to_view.row(2)) + self.view_offset.z
    }

    #[inline(always)]
    fn half_width_at<S: Simd>(&self, depth: Floats<S>) -> Floats<S> {
        (if self.is_ortho { floats(depth.simd, self.half_width) } else { depth.abs() * self.half_width })
            .max(self.radius)
    }

    fn greatest_half_width(&self) -> f32 {
        let depth = if self.is_ortho { 1.0 } else { self.depths[0].abs().max(self.depths[1].abs()) };
        (self.half_width * depth).max(self.radius)
    }

    fn half_width_in_plane(&self, depth: f32) -> f32 {
        self.half_width.max(if self.is_ortho { self.radius } else { self.radius / depth.max(1e-20) })
    }
}

impl<S: Simd> Billboards<'_, S> {
    /// The corners of one piece of each.
    #[inline(always)]
    pub fn triangles(&self, piece: usize) -> [Vec3s<S>; 3] {
        let Some(corners) = self.facing.pieces.get(piece) else {
            let [a, b, c] = QUAD[piece];
            return [self.frame[a], self.frame[b], self.frame[c]];
        };
        let mut placed = [self.frame[0]; 3];
        for (placed, &corner) in placed.iter_mut().zip(corners) {
            *placed = self.on_round_point(Vec3s::splat(self.half_width.simd, corner));
        }
        placed
    }

    /// One corner of another piece of each, and its normal if they are spheres.
    #[inline(always)]
    pub fn corner(&self, pieces: Ints<S>, which: usize) -> (Vec3s<S>, Option<Vec3s<S>>) {
        if self.facing.pieces.is_empty() {
            return (
                Vec3s::select(pieces.simd_eq(1), self.frame[QUAD[1][which]], self.frame[QUAD[0][which]]),
                None,
            );
        }
        let corners = pieces.to_array().map(|piece| self.facing.pieces[piece as usize][which]);
        let corner = Vec3s::load(pieces.simd, &[0, 1, 2].map(|axis| corners.map(|corner| corner[axis])));
        let normal = Vec3s { z: -corner.z, ..corner }.transformed(&self.facing.to_view.transpose());
        (self.on_round_point(corner), if self.facing.are_spheres() { Some(normal.unit()) } else { None })
    }

    #[inline(always)]
    fn on_round_point(&self, corner: Vec3s<S>) -> Vec3s<S> {
        let flat = self.frame[0] + self.frame[1] * corner.x + self.frame[2] * corner.y;
        if self.facing.lift > 0.0 { self.facing.lifted(flat, self.half_width * corner.z) } else { flat }
    }
}
