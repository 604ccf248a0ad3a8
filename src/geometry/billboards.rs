//! Points and lines. Each is a quad that faces the camera and has the same width on the screen at any distance.
//!
//! No quad is stored. BVHs and clusters are built once over the bare points and lines, and their boxes are padded by
//! the quads' width. The quad of element `n` is the triangles `2n` and `2n + 1`.

use super::mesh::Mesh;
use super::transform::RenderTransform;
use crate::math::lanes::*;
use crate::math::{Mat3, Vec3, Vec3s};

/// How one instance's points or lines face one camera.
#[derive(Clone, Copy, Default)]
pub struct Facing {
    /// From object space to view space, whose axes are the camera's right, up and forward.
    to_view: Mat3,
    view_offset: Vec3,
    /// The camera's right and up, in object space.
    right: Vec3,
    up: Vec3,
    /// Half a quad's width is this, times the depth unless the view is orthographic.
    half_width: f32,
    is_ortho: bool,
    has_lines: bool,
    /// The least and the greatest depth of the mesh's box.
    depths: [f32; 2],
}

impl Facing {
    /// For each of a quad's two triangles, its corners among those of [`quads`](Self::quads). Corners 0 and 1 belong
    /// to the line's start, and 2 and 3 to its end.
    pub const TRIANGLES: [[usize; 3]; 2] = [[0, 2, 1], [0, 3, 2]];

    /// The camera is at the origin of render space, and `axes` are its right, up and forward. `pixel` is the height of
    /// a pixel at depth 1, and `height` is the picture's in pixels.
    pub fn new(
        mesh: &Mesh,
        transform: &RenderTransform,
        axes: Mat3,
        (pixel, height): (f32, f32),
        is_ortho: bool,
    ) -> Self {
        let has_lines = !mesh.lines.is_empty();
        // At this width, points that are spread evenly over a surface just close up.
        let spacing = 1.1 * height / (mesh.vertex_count() as f32).sqrt();
        let width_in_pixels =
            if has_lines { (height / 600.0).max(1.5) } else { spacing.clamp(1.5, (height / 60.0).max(2.0)) };
        let to_view = axes.transpose() * transform.to_render;
        let view_offset = axes.transpose() * transform.position;
        let middle = to_view.row(2).dot(mesh.bounds.centre().as_vec3()) + view_offset.z;
        let half_depth = to_view.row(2).abs().dot(mesh.bounds.size().as_vec3()) / 2.0;
        Self {
            to_view,
            view_offset,
            right: transform.to_object * axes.x_axis,
            up: transform.to_object * axes.y_axis,
            half_width: width_in_pixels * pixel / 2.0,
            is_ortho,
            has_lines,
            depths: [middle - half_depth, middle + half_depth],
        }
    }

    /// The corners of the quads for the lines between these points of object space. A point is a line of no length.
    #[inline(always)]
    pub fn quads<S: Simd>(&self, start: Vec3s<S>, end: Vec3s<S>) -> [Vec3s<S>; 4] {
        let simd = start.simd();
        let (right, up) = (Vec3s::splat(simd, self.right), Vec3s::splat(simd, self.up));
        let (mut along, mut across) = (right, up);
        if self.has_lines {
            let from = start.transformed(&self.to_view) + self.view_offset;
            let sight = if self.is_ortho { Vec3s::splat(simd, Vec3::Z) } else { from };
            let sideways = sight.cross((end - start).transformed(&self.to_view));
            let Vec3s { x, y, .. } =
                Vec3s { z: floats(simd, 0.0), ..sideways }.unit_or(Vec3s::splat(simd, Vec3::Y));
            (along, across) = (right * y - up * x, right * x + up * y);
        }
        let (at_start, at_end) = (self.half_width_at(self.depth(start)), self.half_width_at(self.depth(end)));
        let (rising, falling) = (along + across, along - across);
        [start - rising * at_start, start - falling * at_start, end + rising * at_end, end + falling * at_end]
    }

    /// A bound on how far a quad reaches from its point or line, along the camera's right or up, at these depths.
    #[inline(always)]
    pub fn reach_at<S: Simd>(&self, depth: Floats<S>) -> Floats<S> {
        self.half_width_at(depth) * self.corner_factor()
    }

    /// The same bound at depth 1.
    pub fn reach_in_picture_plane(&self) -> f32 {
        self.half_width * self.corner_factor()
    }

    /// The same bound at the greatest depth, in render space.
    pub fn reach(&self) -> f32 {
        let depth = if self.is_ortho { 1.0 } else { self.depths[0].abs().max(self.depths[1].abs()) };
        self.reach_in_picture_plane() * depth
    }

    /// How far quads reach past the boxes of their points or lines, along each axis of object space.
    pub fn object_padding(&self) -> Vec3 {
        (self.right.abs() + self.up.abs()) * self.reach()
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
        if self.is_ortho { floats(depth.simd, self.half_width) } else { depth.abs() * self.half_width }
    }
}
