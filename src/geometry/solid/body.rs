//! A solid as a scene describes it.

use std::sync::Arc;

use super::piece::Piece;
use crate::math::{DAffine3, DMat3, DVec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Union,
    Intersection,
    /// The first member, less all the others.
    Difference,
}

/// Clones share their members.
#[derive(Clone)]
pub struct Body {
    pub(super) form: Form,
    /// To the space of what it is a member of.
    pub(super) transform: DAffine3,
    /// The caller's number for the material of the faces that have none of their own.
    pub material: Option<usize>,
    /// How many pieces it has in all, and how many bodies lie around the innermost.
    pub pieces: usize,
    pub(super) depth: usize,
}

#[derive(Clone)]
pub(super) enum Form {
    Piece(Piece),
    Combined(Operation, Arc<[Body]>),
}

impl From<Piece> for Body {
    fn from(piece: Piece) -> Self {
        Self { form: Form::Piece(piece), transform: DAffine3::IDENTITY, material: None, pieces: 1, depth: 0 }
    }
}

impl Body {
    pub fn combined(operation: Operation, members: impl IntoIterator<Item = Self>) -> Self {
        let members: Arc<[Self]> = members.into_iter().collect();
        let pieces = members.iter().map(|member| member.pieces).fold(0, usize::saturating_add);
        let depth = members.iter().map(|member| member.depth + 1).max().unwrap_or(0);
        Self {
            form: Form::Combined(operation, members),
            transform: DAffine3::IDENTITY,
            material: None,
            pieces,
            depth,
        }
    }

    /// A box with these whole sides. Its edges are rounded with this radius, as far as they can be.
    pub fn block(size: DVec3, rounding: f64) -> Self {
        Piece::Block { half: (size / 2.0).as_vec3(), rounding: rounding.min(size.min_element() / 2.0) as f32 }
            .into()
    }

    /// A cut cone with these radii at its bottom and its top, which lie so far below and above the origin.
    pub fn frustum([bottom, top]: [f64; 2], reach: f64) -> Self {
        let (radius, slope) = (bottom.midpoint(top) as f32, ((top - bottom) / (2.0 * reach)) as f32);
        Piece::Frustum { radius, slope, heights: [-reach as f32, reach as f32], normals: None }.into()
    }

    pub fn torus(radius: f64, tube: f64) -> Self {
        Piece::Torus { radius: radius as f32, tube: tube as f32 }.into()
    }

    pub fn moved(self, transform: DAffine3) -> Self {
        Self { transform: transform * self.transform, ..self }
    }

    /// With its z turned to this unit vector.
    pub fn along(self, axis: DVec3) -> Self {
        let (x, y) = axis.any_orthonormal_pair();
        self.moved(DAffine3::from_mat3(DMat3::from_cols(x, y, axis)))
    }

    /// That of the first piece, which the faces that are cut into it take too.
    pub(super) fn first_material(&self) -> Option<usize> {
        match &self.form {
            Form::Combined(_, members) => members.first().and_then(Self::first_material).or(self.material),
            Form::Piece(_) => self.material,
        }
    }
}
