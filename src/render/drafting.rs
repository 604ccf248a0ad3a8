//! Deciding what a technical picture shows: its points, the colours of its values, and its edges.

use crate::editing::check_range;
use crate::engines::drafting::{EdgeStyle, colour_bar};
use crate::error::{Error, Result};
use crate::geometry::{Field, PointStyle};
use crate::limits;
use crate::math::{DVec3, Vec3};
use crate::picture::{ColourMap, colour};
use crate::prepared::Colouring;
use crate::scene::World;
use crate::settings::{PointShape, PointSize, Settings};

const INK: Vec3 = Vec3::new(0.07, 0.075, 0.09);

#[derive(Clone)]
pub struct Drafting {
    pub points: PointStyle,
    pub eye_dome: bool,
    pub colouring: Option<Colouring>,
    pub has_colour_bar: bool,
    pub edges: Option<EdgeStyle>,
}

impl Drafting {
    /// `height` is the picture's.
    pub fn new(world: &World, settings: &Settings, (up, height): (DVec3, u32)) -> Result<Self> {
        match settings.point_size {
            Some(PointSize::Units(size)) => {
                check_range("the size of points", &[size], 0.0..=limits::MAGNITUDE)
            }
            Some(PointSize::Pixels(size)) => {
                check_range("the size of points in pixels", &[size], 0.1..=256.0)
            }
            None => Ok(()),
        }?;
        check_range("the width of edges", settings.edge_width.as_slice(), 0.1..=64.0)?;
        check_range("the angle of creases", settings.edge_angle.as_slice(), 0.0..=180.0)?;
        let named = settings.colour_by.as_deref().filter(|_| !world.is_empty());
        let colouring = named.map(|name| colouring(name.trim(), world, settings, up)).transpose()?;
        let usage = world.material_usage();
        let is_repainted = colouring.is_some() || settings.colour.is_some();
        let lacks_shape = world.model_up.is_some()
            && settings.point_shape != PointShape::Sphere
            && (usage.is_bare_points || (usage.is_flat_points && is_repainted));
        let eye_dome = settings.eye_dome.unwrap_or(lacks_shape);
        // Eye-dome shading would make each gap a black speck.
        let spread =
            if eye_dome { 1.9 } else { PointStyle::default().spread } * settings.zoom.unwrap_or(1.0) as f32;
        Ok(Self {
            points: PointStyle { size: settings.point_size, shape: settings.point_shape, spread },
            eye_dome,
            has_colour_bar: colouring.is_some() && wants_colour_bar(settings, height),
            colouring,
            edges: settings.edges.then(|| EdgeStyle {
                colour: settings.edge_colour.map_or(INK, colour::from_bytes),
                width: settings.edge_width.unwrap_or((f64::from(height) / 480.0).max(1.5)) as f32,
                // The faces of a regular prism of twelve sides meet at just 30°, give or take rounding.
                crease_cosine: libm::cos(settings.edge_angle.unwrap_or(30.0).to_radians()) as f32 - 1e-5,
            }),
        })
    }
}

/// Whether the settings ask for a colour bar that a picture of this height has room for.
pub fn wants_colour_bar(settings: &Settings, height: u32) -> bool {
    settings.colour_bar && settings.colour_by.is_some() && height >= colour_bar::LEAST_HEIGHT
}

fn colouring(name: &str, world: &World, settings: &Settings, up: DVec3) -> Result<Colouring> {
    if settings.colour.is_some() {
        return Err(Error::settings("colour_by cannot be used with colour"));
    }
    let axes = [("height", up.normalize_or(DVec3::Y)), ("x", DVec3::X), ("y", DVec3::Y), ("z", DVec3::Z)];
    let (values, plain) = (world.value_ranges(), Field::plain_name(name));
    let (axis, own_range) = match values.iter().find(|(known, _)| Field::plain_name(known) == plain) {
        Some(&(_, range)) => (None, range),
        None => {
            let known = axes.iter().map(|(name, _)| *name).chain(values.iter().map(|(name, _)| &**name));
            let &(_, axis) = axes
                .iter()
                .find(|(known, _)| *known == plain)
                .ok_or_else(|| Error::unknown_name("value", name, known))?;
            let hull = world.hull(None);
            let along = || hull.iter().map(|point| point.dot(axis));
            (Some(axis), [f64::min, f64::max].map(|pick| along().reduce(pick).unwrap_or(0.0)))
        }
    };
    let range = match settings.colour_range.unwrap_or(own_range) {
        [low, high] if low != high && (high - low).is_finite() => [low, high],
        [low, _] if settings.colour_range.is_none() => [low, low + (low.abs() * 1e-6).max(1.0)],
        _ => return Err(Error::settings("the range of colours must be two different numbers")),
    };
    let usual = if plain == "class" { ColourMap::Classes } else { ColourMap::Viridis };
    Ok(Colouring { name: name.into(), axis, map: settings.colour_map.unwrap_or(usual), range })
}
