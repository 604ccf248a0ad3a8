//! The nodes of the scene graph, and their transforms.

use super::arena::Handle;
use crate::math::{self, DAffine3, DMat3, DQuat, DVec3};

pub type NodeId = Handle<Node>;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Node {
    pub name: Option<Box<str>>,
    pub parent: Option<NodeId>,
    /// From the node's space to its parent's.
    pub transform: Transform,
    /// What the id plane records for shapes at or under this node. With 0 they take the nearest id above.
    pub id: u32,
    /// A hidden node hides everything under it.
    pub is_visible: bool,
    /// Whether it is the root of a model. Skins are posed in its space, so moving it deforms no mesh.
    pub is_model_root: bool,
    /// The weights of morph targets.
    pub weights: Box<[f64]>,
    /// The moment in seconds and the clip of the animations at or under it, in place of the frame's.
    pub time: Option<f64>,
    #[serde(default)]
    pub clip: Option<Box<str>>,
    /// A removed node stays, hidden, for as long as a skin or a clip refers to it.
    pub is_removed: bool,
}

/// Scale comes first, then rotation, then translation.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Transform {
    Matrix(DAffine3),
    Quaternion {
        scale: DVec3,
        rotation: DQuat,
        translation: DVec3,
    },
    /// The angles are degrees about x, then y, then z.
    Euler {
        scale: DVec3,
        angles: DVec3,
        translation: DVec3,
    },
}

impl Node {
    pub fn new(parent: Option<NodeId>, transform: Transform) -> Self {
        Self {
            name: None,
            parent,
            transform,
            id: 0,
            is_visible: true,
            is_model_root: false,
            weights: Box::default(),
            time: None,
            clip: None,
            is_removed: false,
        }
    }
}

impl Transform {
    pub const IDENTITY: Self = Self::Matrix(DAffine3::IDENTITY);

    pub fn of_translation(translation: DVec3) -> Self {
        Self::Matrix(DAffine3::from_translation(translation))
    }

    pub fn to_affine(self) -> DAffine3 {
        match self {
            Self::Matrix(matrix) => matrix,
            Self::Quaternion { scale, rotation, translation } => {
                DAffine3::from_scale_rotation_translation(scale, rotation, translation)
            }
            Self::Euler { scale, angles, translation } => DAffine3::from_mat3_translation(
                math::rotation(angles) * DMat3::from_diagonal(scale),
                translation,
            ),
        }
    }

    /// The scale, the angles and the translation. Of any other kind than `Euler`, only the translation counts.
    pub fn placement(self) -> [DVec3; 3] {
        match self {
            Self::Euler { scale, angles, translation } => [scale, angles, translation],
            _ => [DVec3::ONE, DVec3::ZERO, self.translation()],
        }
    }

    pub fn translation(mut self) -> DVec3 {
        *self.translation_mut()
    }

    pub fn translation_mut(&mut self) -> &mut DVec3 {
        match self {
            Self::Matrix(DAffine3 { translation, .. })
            | Self::Quaternion { translation, .. }
            | Self::Euler { translation, .. } => translation,
        }
    }
}

/// The transform, made invertible. A scale of 0 on one axis flattens a shape, and on more it leaves nothing to see.
pub fn invertible(mut transform: DAffine3) -> Option<DAffine3> {
    for axis in 0..3 {
        if transform.matrix3.col(axis) == DVec3::ZERO {
            let [a, b] = [1, 2].map(|step| transform.matrix3.col((axis + step) % 3));
            *transform.matrix3.col_mut(axis) =
                a.cross(b).normalize_or_zero() * a.length().min(b.length()) * 1e-6;
        }
    }
    (transform.matrix3.determinant() != 0.0).then_some(transform)
}
