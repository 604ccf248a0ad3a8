//! A solid made ready for rays: its pieces in one space, under a tree of boxes.
//!
//! Faces that a scene makes flush never quite are, once they are rounded. So every piece grows by a few rounding errors,
//! which closes the seams of unions, and what is cut away grows by more, which leaves no skin over a hole.

use super::body::{Body, Form, Operation};
use super::piece::Piece;
use crate::limits;
use crate::math::{Bounds, DAffine3, DVec3, Mat3, Vec3};

/// Of the largest number that describes the solid.
const GROWTH: f64 = 1.0 / (1 << 19) as f64;
/// A union of more members is divided.
const WIDEST: usize = 4;
const ENDLESS: Bounds = Bounds { min: DVec3::NEG_INFINITY, max: DVec3::INFINITY };
/// A face's number has its leaf's in so many low bits, and its material's place above them.
pub const LEAF_BITS: u32 = limits::SOLID_PIECES.ilog2();

#[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Tree {
    pub root: Node,
    pub leaves: Vec<Leaf>,
    pub centre: Vec3,
    pub magnitude: f64,
}

#[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Leaf {
    pub piece: Piece,
    pub position: Vec3,
    pub to_piece: Mat3,
    /// Whether the solid lies outside it.
    pub is_hollow: bool,
}

#[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Node {
    /// Around its content.
    pub corners: [Vec3; 2],
    /// Whether it is all that its content is not.
    pub is_inverse: bool,
    pub content: Content,
}

#[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Content {
    Face(i32),
    /// They are in order along this axis.
    Any(Vec<Node>, usize),
    All(Vec<Node>),
}

/// The faces of one material.
pub struct Coat {
    pub material: Option<usize>,
    pub bounds: Bounds,
    /// That of their whole pieces.
    pub area: f64,
}

/// What a body takes from those around it.
#[derive(Clone, Copy)]
struct Inherited {
    transform: DAffine3,
    material: Option<usize>,
    /// How many times it is cut away.
    cuts: u32,
}

struct Builder {
    growth: f64,
    leaves: Vec<Leaf>,
    coats: Vec<Coat>,
}

impl Tree {
    pub fn new(body: &Body) -> Result<(Self, Vec<Coat>), String> {
        if body.pieces > limits::SOLID_PIECES || body.depth > limits::NESTING {
            let (pieces, depth) = (limits::SOLID_PIECES, limits::NESTING);
            return Err(format!("this solid is past the limit of {pieces} pieces, nested {depth} deep"));
        }
        let magnitude = magnitude_of(body, DAffine3::IDENTITY);
        let mut builder = Builder { growth: magnitude * GROWTH, leaves: Vec::new(), coats: Vec::new() };
        let root =
            builder.node(body, Inherited { transform: DAffine3::IDENTITY, material: None, cuts: 0 })?;
        let (Builder { leaves, mut coats, .. }, whole) = (builder, root.bounds());
        coats.iter_mut().for_each(|coat| coat.bounds = intersection(coat.bounds, whole));
        let centre = if whole.centre().is_finite() { whole.centre().as_vec3() } else { Vec3::ZERO };
        Ok((Self { root, leaves, centre, magnitude }, coats))
    }
}

fn magnitude_of(body: &Body, around: DAffine3) -> f64 {
    let transform = around * body.transform;
    match &body.form {
        Form::Combined(_, members) => {
            members.iter().map(|member| magnitude_of(member, transform)).fold(0.0, f64::max)
        }
        Form::Piece(piece) => {
            let girth = if let Piece::Frustum { radius, .. } = piece { f64::from(*radius) } else { 0.0 };
            let own = if piece.bounds().size().is_finite() {
                piece.bounds()
            } else {
                Bounds::around(DVec3::ZERO, DVec3::splat(girth))
            };
            own.transformed(&transform).magnitude()
        }
    }
}

fn intersection(a: Bounds, b: Bounds) -> Bounds {
    let bounds = Bounds { min: a.min.max(b.min), max: a.max.min(b.max) };
    if bounds.min.cmple(bounds.max).all() { bounds } else { Bounds::EMPTY }
}

impl Builder {
    fn node(&mut self, body: &Body, around: Inherited) -> Result<Node, String> {
        let mut inherited = Inherited {
            transform: around.transform * body.transform,
            material: body.material.or(around.material),
            ..around
        };
        let (operation, members) = match &body.form {
            Form::Piece(piece) => return self.leaf(*piece, inherited),
            Form::Combined(operation, members) => (*operation, members),
        };
        let mut nodes = Vec::new();
        for (place, member) in members.iter().enumerate() {
            nodes.push(self.node(member, inherited)?);
            if place == 0 && operation != Operation::Union {
                inherited.material = member.first_material().or(inherited.material);
                inherited.cuts += u32::from(operation == Operation::Difference);
            }
        }
        if operation == Operation::Union || nodes.len() < 2 {
            return Ok(Node::any_of(nodes));
        } else if operation == Operation::Difference {
            let cutters = Node::any_of(nodes.split_off(1));
            nodes.push(Node { is_inverse: true, ..cutters });
        }
        let bounds =
            nodes.iter().filter(|node| !node.is_inverse).map(Node::bounds).fold(ENDLESS, intersection);
        Ok(Node::new(bounds, Content::All(nodes)))
    }

    fn leaf(
        &mut self,
        piece: Piece,
        Inherited { transform, material, cuts }: Inherited,
    ) -> Result<Node, String> {
        let to_piece = transform.matrix3.inverse();
        if !(to_piece.abs_diff_eq(DAffine3::ZERO.matrix3, limits::MAGNITUDE)
            && transform.abs_diff_eq(DAffine3::ZERO, limits::MAGNITUDE))
        {
            return Err(format!(
                "a piece of this solid is flat, or past the limit of {:e} on coordinates",
                limits::MAGNITUDE
            ));
        }
        let stretch = [0, 1, 2].map(|axis| to_piece.row(axis).length()).into_iter().fold(0.0, f64::max);
        let piece = piece.grown((self.growth * f64::from(cuts + 1) * stretch) as f32);
        let bounds = match piece.bounds() {
            own if own.size().is_finite() => own.transformed(&transform),
            _ => ENDLESS,
        };
        let bounds = Bounds { min: bounds.min - self.growth, max: bounds.max + self.growth };

        let place = self.coats.iter().position(|coat| coat.material == material).unwrap_or(self.coats.len());
        if place == limits::SOLID_MATERIALS {
            return Err(format!(
                "this solid is past the limit of {place} materials; a GROUP has no such limit"
            ));
        } else if place == self.coats.len() {
            self.coats.push(Coat { material, bounds, area: 0.0 });
        }
        let (coat, area) =
            (&mut self.coats[place], piece.area() * libm::cbrt(transform.matrix3.determinant()).powi(2));
        (coat.bounds, coat.area) =
            (coat.bounds.union(bounds), coat.area + if area.is_finite() { area } else { 0.0 });
        let face = Content::Face((place << LEAF_BITS | self.leaves.len()) as i32);
        self.leaves.push(Leaf {
            piece,
            position: transform.translation.as_vec3(),
            to_piece: to_piece.as_mat3(),
            is_hollow: cuts % 2 == 1,
        });
        Ok(Node::new(bounds, face))
    }
}

impl Node {
    fn new(Bounds { min, max }: Bounds, content: Content) -> Self {
        let corners = [min.as_vec3(), max.as_vec3()];
        // Rays would take a box that is inside out for an endless one.
        Self {
            corners,
            is_inverse: false,
            content: if min.cmple(max).all() { content } else { Content::Any(Vec::new(), 0) },
        }
    }

    fn bounds(&self) -> Bounds {
        Bounds { min: self.corners[0].as_dvec3(), max: self.corners[1].as_dvec3() }
    }

    fn any_of(mut nodes: Vec<Self>) -> Self {
        if nodes.len() == 1 {
            return nodes.remove(0);
        }
        let middle = |node: &Self| {
            Some(node.bounds().centre()).filter(|centre| centre.is_finite()).unwrap_or_default()
        };
        let axis = Bounds::of(nodes.iter().map(middle)).size().max_position();
        nodes.sort_by(|a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
        let bounds = nodes.iter().map(Self::bounds).fold(Bounds::EMPTY, Bounds::union);
        if nodes.len() > WIDEST {
            let later = nodes.split_off(nodes.len() / 2);
            nodes = vec![Self::any_of(nodes), Self::any_of(later)];
        }
        Self::new(bounds, Content::Any(nodes, axis))
    }
}
