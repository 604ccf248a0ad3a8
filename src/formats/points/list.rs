//! Collecting the points of a scan.

use crate::budget::{Budget, Meter, Refusal};
use crate::geometry::{Cloud, Field, Mesh};
use crate::limits;
use crate::math::DVec3;
use crate::scene::Model;

pub struct Point<'a> {
    pub position: DVec3,
    /// Either all points have one or none has, and so with the colour.
    pub normal: Option<DVec3>,
    /// Up to 255, or up to 65,535 if any point's goes beyond that.
    pub colour: Option<[u16; 3]>,
    /// One for each of the list's names.
    pub values: &'a [f32],
}

pub struct PointList {
    /// The first point. A survey's coordinates are too large for `f32`, but their differences are not.
    origin: Option<DVec3>,
    cloud: Cloud,
    colours: Vec<[u16; 3]>,
    fields: Vec<(String, Vec<f32>)>,
    meter: Meter,
}

impl PointList {
    pub fn new(value_names: impl IntoIterator<Item = impl ToString>, budget: &Budget) -> Self {
        let fields =
            value_names.into_iter().take(limits::FIELDS).map(|name| (name.to_string(), Vec::new())).collect();
        Self {
            origin: None,
            cloud: Cloud::default(),
            colours: Vec::new(),
            fields,
            meter: Meter::new(budget, "the points"),
        }
    }

    /// One that is not finite is left out, since scanners write NaN where they saw nothing.
    #[inline]
    pub fn add(&mut self, Point { position, normal, colour, values }: Point<'_>) -> Result<(), Refusal> {
        self.meter.add(
            12 + 12 * usize::from(normal.is_some()) + 9 * usize::from(colour.is_some()) + size_of_val(values),
        )?;
        if position.is_finite() {
            self.cloud.positions.push((position - *self.origin.get_or_insert(position)).as_vec3().into());
            self.cloud.normals.extend(normal.map(|normal| normal.normalize_or_zero().as_vec3().to_array()));
            self.colours.extend(colour);
            self.fields.iter_mut().zip(values).for_each(|((_, list), &value)| list.push(value));
        }
        Ok(())
    }

    /// Z is up. Colours that are all black count as none, since that is how a scanner without a camera leaves them.
    pub fn into_model(self) -> Model {
        let Self { origin, mut cloud, colours, fields, .. } = self;
        if let Some(brightest @ 1..) = colours.as_flattened().iter().copied().max() {
            let shift = if brightest > 255 { 8 } else { 0 };
            cloud.colours = colours.iter().map(|rgb| rgb.map(|value| (value >> shift) as u8)).collect();
        }
        let mut model = Model { up: DVec3::Z, is_classic: true, ..Model::default() };
        if let Some(origin) = origin {
            let fields = fields.into_iter().map(|(name, values)| Field::new(&name, values)).collect();
            model.add_mesh(Mesh { fields, ..Mesh::of_cloud(origin, cloud) }, None);
        }
        model
    }
}
