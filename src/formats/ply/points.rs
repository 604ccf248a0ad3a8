//! A PLY file that has only vertices, read straight into a point cloud.

use super::body::Body;
use super::header::Element;
use super::vertices::VertexLayout;
use crate::formats::corners::white_for;
use crate::geometry::{Cloud, Field, Mesh};
use crate::math::{Bounds, DVec3};
use crate::picture::colour::to_byte;

type Points = (Cloud, Vec<Field>);

/// `None` if there is no point.
pub fn read(element: &Element<'_>, body: &mut Body<'_>) -> Result<Option<Mesh>, String> {
    let (layout, mut again) = (VertexLayout::of(element)?, body.clone());
    let declared = layout.colour.as_ref().map_or(255.0, |colour| colour.white());
    let (mut points, bounds, brightest) = read_around((DVec3::ZERO, declared), (element, &layout), body)?;
    let (origin, white) = (Mesh::origin_for(bounds), white_for(declared, brightest));
    if points.0.is_empty() {
        return Ok(None);
    } else if (origin, white) != (DVec3::ZERO, declared) {
        // Reading twice takes less memory than keeping every point in `f64`.
        drop(points);
        (points, ..) = read_around((origin, white), (element, &layout), &mut again)?;
    }
    Ok(Some(Mesh { fields: points.1, ..Mesh::of_cloud(origin, points.0) }))
}

/// The points, their bounds and the greatest value of a colour.
fn read_around(
    (origin, white): (DVec3, f32),
    (element, layout): (&Element<'_>, &VertexLayout),
    body: &mut Body<'_>,
) -> Result<(Points, Bounds, f32), String> {
    let (count, [normals, colours]) =
        (body.most_records(element), [layout.has_normals(), layout.colour.is_some()]);
    let _claim = body.budget.claim(
        count,
        12 + 12 * usize::from(normals) + 3 * usize::from(colours) + layout.value_bytes(),
        "the points",
    )?;
    let mut cloud = Cloud {
        positions: Vec::with_capacity(count),
        normals: Vec::with_capacity(count * usize::from(normals)),
        colours: Vec::with_capacity(count * usize::from(colours)),
    };
    let (mut bounds, mut brightest, mut values) = (Bounds::EMPTY, 0.0, layout.value_lists(count));
    body.each(element, |record| {
        let position = layout.position(record);
        // Scanners write NaN where they saw nothing.
        if position.is_finite() {
            bounds = Bounds { min: bounds.min.min(position), max: bounds.max.max(position) };
            cloud.positions.push((position - origin).as_vec3().into());
            layout.add_values(record, &mut values);
            cloud.normals.extend(layout.normal(record));
            if let Some(rgb) = layout.colour.as_ref().map(|colour| colour.read(record)) {
                brightest = rgb.into_iter().fold(brightest, f32::max);
                cloud.colours.push(rgb.map(|value| to_byte(value / white)));
            }
        }
        Ok(())
    })?;
    Ok(((cloud, layout.to_fields(values)), bounds, brightest))
}
