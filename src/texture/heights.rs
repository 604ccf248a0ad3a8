//! Turning a height map into a normal map.

use super::mip::Mip;
use crate::math::Vec3;

/// A height map's white stands this share of its width above its black.
const RELIEF: f32 = 0.01;

/// Gives `take` each row of a normal map, in RGB. A grey picture is taken for heights, and any other for normals.
pub fn normal_rows(picture: &Mip, take: &mut dyn FnMut(&[u8])) {
    let is_grey = picture.channels == 1
        || (picture.rows().flat_map(|row| row.chunks_exact(picture.channels)))
            .all(|texel| texel[0].abs_diff(texel[2]).max(texel[1].abs_diff(texel[2])) < 8);
    let rise = |to: [u8; 4], from: [u8; 4]| {
        (f32::from(to[0]) - f32::from(from[0])) / 510.0 * RELIEF * picture.width as f32
    };
    let mut row = vec![[0; 3]; picture.width];
    for y in 0..picture.height {
        for (x, normal) in row.iter_mut().enumerate() {
            if !is_grey {
                normal.copy_from_slice(&picture.texel(x, y)[..3]);
                continue;
            }
            let across = rise(picture.texel(x.wrapping_sub(1), y), picture.texel(x + 1, y));
            let up = rise(picture.texel(x, y + 1), picture.texel(x, y.wrapping_sub(1)));
            *normal = (Vec3::new(across, up, 1.0).normalize() * 127.5 + 128.0).to_array().map(|at| at as u8);
        }
        take(row.as_flattened());
    }
}
