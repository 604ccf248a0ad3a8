//! Putting shapes, lights, groups and solids into the scene graph.

use std::rc::Rc;

use super::definitions::{Definitions, is_hidden};
use super::document::Block;
use super::light;
use super::material::Materials;
use super::object::{self, Models};
use super::placement::Placement;
use super::primitive::{self, Form};
use super::vocabulary::Kind;
use crate::budget::Meter;
use crate::geometry::primitive::Cuboid;
use crate::geometry::solid::{Body, Faces, Operation};
use crate::geometry::{Geometry, Primitive};
use crate::limits;
use crate::math::{self, DAffine3, DVec3};
use crate::scene::{MaterialId, Node, NodeId, SceneGraph, Thing, Transform};

/// A node, a shape and its geometry, or a piece of a solid with its share of the tree.
const MEMBER_BYTES: usize = 1024;

/// A solid's faces, each set with the place of its material.
type CoatedFaces = Rc<[(Faces, Option<usize>)]>;

pub struct Members<'b, 'd, 'a> {
    pub graph: &'b mut SceneGraph,
    pub materials: Materials<'a>,
    pub models: Models<'b>,
    pub definitions: Definitions<'d, 'a>,
    pub meter: Meter,
    /// By the order of their blocks, so that a solid which is used many times is made once.
    pub bodies: foldhash::HashMap<usize, Option<Body>>,
    pub faces: foldhash::HashMap<usize, CoatedFaces>,
}

/// What a member takes from the groups around it.
#[derive(Clone, Copy, Default)]
pub struct Around {
    parent: Option<NodeId>,
    material: Option<MaterialId>,
    transform: DAffine3,
}

impl<'d, 'a> Members<'_, 'd, 'a> {
    pub fn add(&mut self, block: &'d Block<'a>, around: Around) -> Option<Thing> {
        self.meter.add(MEMBER_BYTES).ok()?;
        if block.kind == Kind::Light {
            return Some(Thing::Light(light::read(block, around.parent, self.graph)));
        }
        let content = self.definitions.content_of(block).filter(|_| !is_hidden(block))?;
        let material = self.material_of(block, content).or(around.material);
        if block.kind == Kind::Object {
            let root = object::read(
                block,
                (&self.materials, material),
                &mut self.models,
                self.graph,
                &mut self.meter,
            )?;
            self.graph.nodes[root].parent = around.parent;
            return Some(Thing::Node(root));
        }

        let mut placement = Placement::read(block);
        let transform = around.transform * placement.transform().to_affine();
        if !(transform.abs_diff_eq(DAffine3::ZERO, limits::MAGNITUDE)
            && transform.matrix3.inverse().abs_diff_eq(DAffine3::ZERO.matrix3, 2.0 * limits::MAGNITUDE))
        {
            block.log.error(
                block.keyword,
                format!(
                    "with its groups, this is past the limit of {:e} on coordinates and scales",
                    limits::MAGNITUDE
                ),
            );
            return None;
        }
        let name =
            Some(content).filter(|content| content.kind.is_group()).and_then(|group| group.name("NAME"));
        let node = self.graph.nodes.insert(Node {
            name: name.map(|name| name.shown().into()),
            ..Node::new(around.parent, Transform::IDENTITY)
        });
        let own = material.unwrap_or_else(|| self.materials.default_for(block));
        let form = (content.kind == Kind::Primitive && !self.faces.contains_key(&content.order[0]))
            .then(|| primitive::read(content));
        match form {
            _ if content.kind == Kind::Group => {
                content.members.iter().for_each(|member| {
                    _ = self.add(member, Around { parent: Some(node), material, transform })
                });
            }
            Some(Some(Form::Plain(mut shape))) => {
                // A box that turns by itself is quicker to meet, but its pattern would stay behind.
                if let Primitive::Cuboid(Cuboid { rotation, .. }) = &mut shape
                    && (placement.scale, placement.spin) == (DVec3::ONE, DVec3::ZERO)
                    && self.graph.materials[own].pattern.is_none()
                {
                    *rotation = math::rotation(std::mem::take(&mut placement.angles));
                }
                self.graph.add_shape(node, Geometry::Primitive(shape), Some(own));
            }
            _ => {
                for (faces, place) in self.faces_of(content).iter().cloned() {
                    let material = place.map_or(own, |place| self.graph.materials.handle_at(place));
                    self.graph.add_shape(node, Geometry::Primitive(faces.into()), Some(material));
                }
            }
        }
        placement.give_to(node, self.graph);
        Some(Thing::Node(node))
    }

    /// A USE's takes the place of its group's.
    fn material_of(&self, block: &Block<'a>, content: &Block<'a>) -> Option<MaterialId> {
        self.materials.chosen_by(block).or_else(|| self.materials.chosen_by(content))
    }

    fn faces_of(&mut self, block: &'d Block<'a>) -> CoatedFaces {
        if let Some(known) = self.faces.get(&block.order[0]) {
            return known.clone();
        }
        let body = self
            .body_of(block)
            .filter(|body| self.meter.add(body.pieces.min(limits::SOLID_PIECES) * MEMBER_BYTES / 4).is_ok());
        let faces = body
            .and_then(|body| Faces::of(&body).map_err(|cause| block.log.error(block.keyword, cause)).ok());
        if faces.as_ref().is_some_and(Vec::is_empty) {
            block.log.warn(block.keyword, format!("nothing is left of this {}", block.kind.name()));
        }
        self.faces.entry(block.order[0]).or_insert(faces.unwrap_or_default().into()).clone()
    }

    /// Without its own place and material.
    fn body_of(&mut self, block: &'d Block<'a>) -> Option<Body> {
        if let Some(known) = self.bodies.get(&block.order[0]) {
            return known.clone();
        }
        let mut combined = |operation| {
            let members = Vec::from_iter(
                block
                    .members
                    .iter()
                    .filter(|member| !is_hidden(member))
                    .map(|member| self.placed_body_of(member)),
            );
            Some(Body::combined(operation, members.into_iter().collect::<Option<Vec<_>>>()?))
        };
        let body = match block.kind {
            Kind::Group | Kind::Union => combined(Operation::Union),
            Kind::Intersection => combined(Operation::Intersection),
            Kind::Difference => combined(Operation::Difference),
            _ => primitive::read(block).and_then(|form| match form {
                Form::Solid(body) => Some(body),
                Form::Plain(shape) => shape.filled().or_else(|| {
                    block.entry("TYPE")?.refuse("a shape with an inside, since it is in a solid")
                }),
            }),
        };
        self.bodies.entry(block.order[0]).or_insert(body).clone()
    }

    fn placed_body_of(&mut self, block: &'d Block<'a>) -> Option<Body> {
        if matches!(block.kind, Kind::Light | Kind::Object) {
            block.log.error(
                block.keyword,
                format!(
                    "a solid cannot hold a LIGHT or an OBJECT; put this {} in a GROUP with it",
                    block.kind.name()
                ),
            );
            return None;
        }
        self.meter.add(MEMBER_BYTES).ok()?;
        block.warn_of_unused(&["SPIN"], "a solid spins only as a whole; write ROTATE 0 0 (30 * time)");
        let (content, transform) =
            (self.definitions.content_of(block)?, Placement::read(block).transform().to_affine());
        let mut body = self.body_of(content)?.moved(transform);
        body.material =
            self.material_of(block, content).map(|material| self.graph.materials.position(material));
        Some(body)
    }
}
