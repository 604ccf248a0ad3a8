//! A PLY file that has only vertices, read straight into a point cloud.

use super::body::Body;
use super::header::Element;
use super::vertices::VertexLayout;
use crate::geometry::{Cloud, Mesh};
use crate::math::{Bounds, DVec3};
use crate::picture::colour::to_byte;

/// `None` if there is no point.
pub fn read(element: &Element<'_>, body: &mut Body<'_>) -> Result<Option<Mesh>, String> {
    let (layout, mut again) = (VertexLayout::of(element)?, body.clone());
    let (mut cloud, bounds) = read_around(DVec3::ZERO, (element, &layout), body)?;
    let origin = Mesh::origin_for(bounds);
    if cloud.is_empty() {
        return Ok(None);
    } else if origin != DVec3::ZERO {
        // Reading twice takes less memory than keeping every point in `f64`.
        drop(cloud);
        (cloud, _) = read_around(origin, (element, &layout), &mut again)?;
    }
    Ok(Some(Mesh::of_cloud(origin, cloud)))
}

fn read_around(
    origin: DVec3,
    (element, layout): (&Element<'_>, &VertexLayout),
    body: &mut Body<'_>,
) -> Result<(Cloud, Bounds), String> {
    let (count, [normals, colours]) =
        (body.most_records(element), [layout.has_normals(), layout.has_colours()]);
    let _claim =
        body.budget.claim(count, 12 + 12 * usize::from(normals) + 3 * usize::from(colours), "the points")?;
    let mut cloud = Cloud {
        positions: Vec::with_capacity(count),
        normals: Vec::with_capacity(count * usize::from(normals)),
        colours: Vec::with_capacity(count * usize::from(colours)),
    };
    let mut bounds = Bounds::EMPTY;
    body.each(element, |record| {
        let position = layout.position(record);
        // Scanners write NaN where they saw nothing.
        if position.is_finite() {
            bounds = Bounds { min: bounds.min.min(position), max: bounds.max.max(position) };
            cloud.positions.push((position - origin).as_vec3().into());
            cloud.normals.extend(layout.normal(record));
            cloud.colours.extend(layout.colour(record).map(|rgb| rgb.map(to_byte)));
        }
        Ok(())
    })?;
    Ok((cloud, bounds))
}
