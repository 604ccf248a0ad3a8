//! Solids as programs give them.

use super::material::Material;
use super::nodes::checked_pose;
use super::shape::Shape;
use crate::error::{Error, Result};
use crate::geometry::solid::{Body, Faces, Operation};
use crate::limits;
use crate::math::{DVec3, Matrix};
use crate::scene;

/// An exact shape that is made of others. Their openings are closed, and a plane stands for all that is below it.
///
/// ```
/// use rushlight::{Material, Scene, Shape, Solid};
///
/// let hole = Solid::from(Shape::Cylinder { radius: 0.3, height: 1.0, caps: true }).material(&Material::coloured([1.0, 0.0, 0.0]));
/// let bead = Solid::difference([Shape::RoundedBox { size: [1.0; 3], rounding: 0.2 }.into(), hole]);
/// let mut scene = Scene::new();
/// scene.add(&bead)?;
/// # Ok::<(), rushlight::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Solid {
    form: Form,
    pose: Option<Matrix>,
    material: Option<Box<Material>>,
}

#[derive(Clone, Debug)]
enum Form {
    Shape(Shape),
    Lathe(Vec<[f64; 2]>, bool),
    Combined(Operation, Vec<Solid>),
}

impl From<Shape> for Solid {
    fn from(shape: Shape) -> Self {
        Self::of(Form::Shape(shape))
    }
}

impl Solid {
    fn of(form: Form) -> Self {
        Self { form, pose: None, material: None }
    }

    /// A profile of radii and heights, turned about the scene's up. Its ends are joined to the axis. A smooth one passes
    /// through all its points, and has a corner where one is given twice.
    pub fn lathe(profile: impl Into<Vec<[f64; 2]>>, is_smooth: bool) -> Self {
        Self::of(Form::Lathe(profile.into(), is_smooth))
    }

    /// What is in any of them. It has no faces inside.
    pub fn union(members: impl IntoIterator<Item = Self>) -> Self {
        Self::of(Form::Combined(Operation::Union, members.into_iter().collect()))
    }

    /// What is in all of them.
    pub fn intersection(members: impl IntoIterator<Item = Self>) -> Self {
        Self::of(Form::Combined(Operation::Intersection, members.into_iter().collect()))
    }

    /// The first, less all the others.
    pub fn difference(members: impl IntoIterator<Item = Self>) -> Self {
        Self::of(Form::Combined(Operation::Difference, members.into_iter().collect()))
    }

    /// From its own space to that of what it is a member of.
    pub fn pose(self, pose: Matrix) -> Self {
        Self { pose: Some(pose), ..self }
    }

    /// For its faces that have none of their own. A cut without one takes that of what it is cut into.
    pub fn material(self, material: &Material) -> Self {
        Self { material: Some(material.clone().into()), ..self }
    }

    /// Its faces, by their materials. `up` is a unit vector.
    pub(super) fn faces(&self, up: DVec3) -> Result<Vec<(Faces, Option<scene::Material>)>> {
        let mut materials = Vec::new();
        let faces = Faces::of(&self.body(up, 0, &mut materials)?).map_err(Error::settings)?;
        faces
            .into_iter()
            .map(|(faces, material)| Ok((faces, material.map(|at| materials[at].checked()).transpose()?)))
            .collect()
    }

    fn body<'a>(&'a self, up: DVec3, depth: usize, materials: &mut Vec<&'a Material>) -> Result<Body> {
        let mut body = match &self.form {
            _ if depth > limits::NESTING => {
                return Err(Error::settings(format!("solids nest at most {} deep", limits::NESTING)));
            }
            Form::Shape(shape) => shape.body(up)?,
            Form::Lathe(profile, is_smooth) => {
                Body::lathe(profile, *is_smooth).map_err(Error::settings)?.along(up)
            }
            Form::Combined(operation, members) => {
                let members: Result<Vec<_>> =
                    members.iter().map(|member| member.body(up, depth + 1, materials)).collect();
                Body::combined(*operation, members?)
            }
        };
        if let Some(material) = self.material.as_deref() {
            // Each material costs a search of its own, so those that are alike must count as one.
            let known =
                materials.iter().take(limits::SOLID_MATERIALS).position(|known| known.is_like(material));
            body.material = Some(known.unwrap_or(materials.len()));
            materials.extend(known.is_none().then_some(material));
        }
        Ok(match self.pose {
            Some(pose) => body.moved(checked_pose(pose)?.to_affine()),
            None => body,
        })
    }
}
