//! What a program asks to have added to a scene.

use super::light::Light;
use super::material::Material;
use super::nodes::Node;
use super::shape::Shape;
use super::solid::Solid;
use crate::formats::Mesh;
use crate::math::Matrix;
use crate::scene::Scene;

/// Something to [add](Scene::add), and where. It is made from a `&Scene`, a `&Mesh`, a [`Shape`], a `&Solid` or a [`Light`].
///
/// The default is an empty node, to hang others from.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Object<'a> {
    pub(super) content: Content<'a>,
    pub(super) pose: Option<Matrix>,
    pub(super) id: u32,
    pub(super) name: Option<&'a str>,
    pub(super) parent: Option<Node>,
    pub(super) material: Option<&'a Material>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Content<'a> {
    #[default]
    Nothing,
    Scene(&'a Scene),
    Mesh(&'a Mesh),
    Shape(Shape),
    Solid(&'a Solid),
    Light(Light),
}

impl<'a> Object<'a> {
    /// From the node's space to its parent's. It may be any affine transform that flattens nothing.
    pub fn pose(self, pose: Matrix) -> Self {
        Self { pose: Some(pose), ..self }
    }

    /// What [`Pass::Id`](crate::Pass::Id) records for it. With 0, it takes the nearest id above it.
    pub fn id(self, id: u32) -> Self {
        Self { id, ..self }
    }

    /// What [`Scene::find`] knows it by.
    pub fn name(self, name: &'a str) -> Self {
        Self { name: Some(name), ..self }
    }

    /// The node that it moves with.
    pub fn parent(self, parent: Node) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// In place of all its own materials, except that a solid keeps those of its members.
    pub fn material(self, material: &'a Material) -> Self {
        Self { material: Some(material), ..self }
    }
}

macro_rules! made_from {
    ($($variant:ident($type:ty)),*) => {$(
        impl<'a> From<$type> for Object<'a> {
            fn from(content: $type) -> Self {
                Self { content: Content::$variant(content), ..Self::default() }
            }
        }
    )*};
}
made_from!(Scene(&'a Scene), Mesh(&'a Mesh), Shape(Shape), Solid(&'a Solid), Light(Light));
