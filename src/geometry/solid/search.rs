//! Following rays through a solid.
//!
//! One question serves every node: from this distance on, where is the ray first inside it, or first outside? A ray enters a
//! union where it first enters any member, and leaves it where no member moves it on any more. An intersection is the same
//! with the sides swapped. Only distances along one ray are compared, so nothing leaks at a seam. To leave a union, a ray
//! asks only the members whose boxes it is in, so a thousand holes cost little more than one.

use std::sync::Arc;

use super::body::Body;
use super::piece::Piece::{Frustum, Torus};
use super::tree::{Content, LEAF_BITS, Leaf, Node, Tree};
use crate::geometry::rays::{Intersection, Rays};
use crate::math::lanes::*;
use crate::math::{Bounds, Vec3, Vec3s};

/// The faces of a solid that have one material. Each such set is an instance, as each part of a mesh is.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Faces {
    #[serde(with = "crate::packing::shared")]
    tree: Arc<Tree>,
    /// The place of their material among the tree's, which the high bits of each face's number hold.
    coat: i32,
    /// The least and the greatest corner of a box around them.
    corners: [Vec3; 2],
    /// That of their whole pieces, with what is hidden or cut away.
    pub area: f64,
}

/// Rays, from their points that are nearest to the solid's centre.
struct Probe<'a, S: Simd> {
    rays: Rays<S>,
    inv_dir: Vec3s<S>,
    leaves: &'a [Leaf],
}

/// How far rays have come, and the face that brought them there.
#[derive(Clone, Copy)]
struct Cursor<S: Simd> {
    distance: Floats<S>,
    face: Ints<S>,
}

impl Faces {
    /// Each with the body's number for its material. It is empty if nothing can be left of the body.
    pub fn of(body: &Body) -> Result<Vec<(Self, Option<usize>)>, String> {
        let (tree, coats) = Tree::new(body)?;
        let (tree, coats) = (Arc::new(tree), (0..).zip(coats).filter(|(_, own)| !own.bounds.is_empty()));
        let corners = |bounds: Bounds| [bounds.min.as_vec3(), bounds.max.as_vec3()];
        Ok(coats
            .map(|(coat, own)| {
                (
                    Self { tree: tree.clone(), coat, corners: corners(own.bounds), area: own.area },
                    own.material,
                )
            })
            .collect())
    }

    pub fn bounds(&self) -> Bounds {
        Bounds { min: self.corners[0].as_dvec3(), max: self.corners[1].as_dvec3() }
    }

    /// The size of the numbers that describe it, which sets its rounding errors.
    pub fn magnitude(&self) -> f64 {
        2.0 * self.tree.magnitude
    }

    /// The axis of its first piece.
    pub fn axis(&self) -> Vec3 {
        self.tree.leaves[0].to_piece.row(2).normalize_or(Vec3::Z)
    }

    /// Whether it is made by turning a profile about that.
    pub fn is_turned(&self) -> bool {
        let is_on_axis = |leaf: &Leaf| {
            leaf.to_piece == self.tree.leaves[0].to_piece
                && leaf.position.cross(self.axis()).length() <= 1e-5 * leaf.position.length()
        };
        self.tree
            .leaves
            .iter()
            .all(|leaf| matches!(leaf.piece, Frustum { .. } | Torus { .. }) && is_on_axis(leaf))
    }

    /// The first hit ahead of each active ray, and its face. Hits beyond `t_max` may be left out. Directions are unit
    /// vectors. With `cull`, only hits from outside count.
    #[simd]
    pub fn intersect<S: Simd>(
        &self,
        simd: S,
        (rays, t_max): (&Rays<S>, Floats<S>),
        mut waiting: Mask<S>,
        cull: bool,
    ) -> (Intersection<S>, Ints<S>) {
        let Tree { root, leaves, centre, magnitude } = &*self.tree;
        let shift = (Vec3s::splat(simd, *centre) - rays.origin).dot(rays.direction);
        let probe = Probe { rays: Rays { origin: rays.at(shift), ..*rays }, inv_dir: rays.inv_dir(), leaves };
        let [near, far] = probe.within(&self.corners);
        let limit = (t_max * 1.000_01 - shift + *magnitude as f32 * 1e-5).min(far).min(f32::MAX);
        let (mut cursor, mut found) =
            (Cursor { distance: near.max(-shift), face: ints(simd, 0) }, first_lanes(simd, 0));
        waiting &= cursor.distance.simd_le(limit);
        while waiting.any_true() {
            let start = cursor.distance;
            for inside in [true, false] {
                let before = cursor.distance;
                probe.seek((root, inside), &mut cursor, limit, waiting);
                waiting &= cursor.distance.simd_le(limit);
                if inside || !cull {
                    let is_own = (cursor.face >> LEAF_BITS).simd_eq(self.coat)
                        & (cursor.distance + shift).simd_gt(0.0);
                    found |= waiting & cursor.distance.simd_gt(before) & is_own;
                    waiting &= !found;
                }
            }
            waiting &= cursor.distance.simd_gt(start);
        }
        (Intersection { lanes: found, distance: cursor.distance + shift }, cursor.face)
    }

    /// The outward unit normal at points of these faces.
    #[simd]
    pub fn normal<S: Simd>(&self, simd: S, points: Vec3s<S>, faces: Ints<S>) -> Vec3s<S> {
        let (mut waiting, mut normal) = (LaneSet::of(first_lanes(simd, LANES)), points);
        while let Some(lane) = waiting.first() {
            let (lanes, leaf) = (faces.simd_eq(faces[lane]), leaf_of(&self.tree.leaves, faces[lane]));
            waiting.remove(LaneSet::of(lanes));
            let own = leaf.piece.normal((points - leaf.position).transformed(&leaf.to_piece));
            let to_solid =
                if leaf.is_hollow { -leaf.to_piece.transpose() } else { leaf.to_piece.transpose() };
            normal = Vec3s::select(lanes, own.transformed(&to_solid), normal);
        }
        normal.unit_or(Vec3s::splat(simd, Vec3::Z))
    }
}

#[inline(always)]
fn leaf_of(leaves: &[Leaf], face: i32) -> &Leaf {
    &leaves[(face & ((1 << LEAF_BITS) - 1)) as usize]
}

impl<S: Simd> Probe<'_, S> {
    #[inline(always)]
    fn within(&self, &[low, high]: &[Vec3; 2]) -> [Floats<S>; 2] {
        let (a, b) = ((-self.rays.origin + low) * self.inv_dir, (-self.rays.origin + high) * self.inv_dir);
        [a.x.min(b.x).max(a.y.min(b.y)).max(a.z.min(b.z)), a.x.max(b.x).min(a.y.max(b.y)).min(a.z.max(b.z))]
    }

    /// Moves the active cursors to where their rays are first inside the node, or first outside it. One that would pass the
    /// limit goes anywhere beyond that.
    #[inline(always)]
    fn seek(
        &self,
        (node, inside): (&Node, bool),
        cursor: &mut Cursor<S>,
        mut limit: Floats<S>,
        active: Mask<S>,
    ) {
        let (inside, [near, far], from) =
            (inside != node.is_inverse, self.within(&node.corners), cursor.distance);
        let mut meets = active & near.simd_le(from) & from.simd_le(far);
        if inside {
            limit = limit.min(far);
            meets = active & near.max(from).simd_le(limit);
            cursor.distance = (active & !meets).select(floats(from.simd, f32::INFINITY), from);
        }
        if meets.any_true() {
            match node.content {
                Content::Face(face) => self.seek_in_piece(from.simd, (face, inside), cursor, meets),
                Content::Any(ref members, axis) if inside => {
                    self.seek_any(from.simd, (members, axis, inside), cursor, limit, meets)
                }
                Content::All(ref members) if !inside => {
                    self.seek_any(from.simd, (members, 0, inside), cursor, limit, meets)
                }
                Content::Any(ref members, _) | Content::All(ref members) => {
                    self.seek_all(from.simd, (members, inside), cursor, limit, meets)
                }
            }
            // The caller's limit may be farther than the one that the members have kept to.
            if inside {
                cursor.distance = (meets & cursor.distance.simd_gt(limit))
                    .select(floats(from.simd, f32::INFINITY), cursor.distance);
            }
        }
    }

    #[simd]
    fn seek_in_piece(&self, simd: S, (face, inside): (i32, bool), cursor: &mut Cursor<S>, active: Mask<S>) {
        let (Leaf { piece, position, to_piece, .. }, from) = (leaf_of(self.leaves, face), cursor.distance);
        let rays = Rays {
            origin: (self.rays.origin - *position).transformed(to_piece),
            direction: self.rays.direction.transformed(to_piece),
        };
        let ((first, second), mut to) =
            (piece.spans(&rays, active), if inside { floats(simd, f32::INFINITY) } else { from });
        for [entry, exit] in [Some(first), second].into_iter().flatten() {
            to = match inside {
                true => entry.max(from).simd_lt(exit).select(to.min(entry.max(from)), to),
                false => (entry.simd_le(to) & to.simd_lt(exit)).select(exit, to),
            };
        }
        let moves = active & to.simd_gt(from);
        *cursor =
            Cursor { distance: moves.select(to, from), face: moves.select(ints(simd, face), cursor.face) };
    }

    /// To the first place that suits any member. Of equal ones the highest face wins, so their order cannot matter.
    #[simd]
    fn seek_any(
        &self,
        simd: S,
        (members, axis, inside): (&[Node], usize, bool),
        cursor: &mut Cursor<S>,
        limit: Floats<S>,
        active: Mask<S>,
    ) {
        let (start, Vec3s { x, y, z }) = (*cursor, self.rays.direction);
        let is_backward = (active & [x, y, z][axis].simd_lt(0.0)).any_true();
        cursor.distance = active.select(floats(simd, f32::INFINITY), start.distance);
        for step in 0..members.len() {
            let (member, mut own) =
                (&members[if is_backward { members.len() - 1 - step } else { step }], start);
            self.seek((member, inside), &mut own, limit.min(cursor.distance), active);
            let is_tied = own.distance.simd_eq(cursor.distance) & own.face.simd_gt(cursor.face);
            let wins = active & (own.distance.simd_lt(cursor.distance) | is_tied);
            *cursor = Cursor {
                distance: wins.select(own.distance, cursor.distance),
                face: wins.select(own.face, cursor.face),
            };
        }
    }

    /// To the first place that suits them all. They take turns until none moves a cursor.
    #[simd]
    fn seek_all(
        &self,
        _simd: S,
        (members, inside): (&[Node], bool),
        cursor: &mut Cursor<S>,
        limit: Floats<S>,
        mut active: Mask<S>,
    ) {
        // How many members in a row have left every cursor where it is.
        let mut satisfied = 0;
        for member in members.iter().cycle() {
            let before = cursor.distance;
            self.seek((member, inside), cursor, limit, active);
            active &= cursor.distance.simd_le(limit);
            satisfied = if (active & cursor.distance.simd_gt(before)).any_true() { 1 } else { satisfied + 1 };
            if satisfied == members.len() || !active.any_true() {
                return;
            }
        }
    }
}
