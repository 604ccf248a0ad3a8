//! Putting splats into the planes of data, wherever they are nearer than the surfaces.

use super::blend::{DEPTH, NUMBER, THROUGH};
use super::projection::{SeenCloud, SplatFrame};
use super::renderer::through_at;
use crate::film::overlay::cell_of;
use crate::film::{Overlay, SurfaceDepths};
use crate::integrator::FrameContext;
use crate::job::Job;
use crate::math::lanes::*;
use crate::math::{Vec3, dispatch};
use crate::picture::{Canvas, Lens, Tile};
use crate::settings::{Axes, Pass};

const TILE: (usize, usize) = (64, 16);

struct Writer<'a> {
    splats: &'a SplatFrame<'a>,
    clouds: Vec<SeenCloud<'a>>,
    frame: &'a FrameContext<'a>,
    hits: &'a Overlay,
    surfaces: Option<&'a SurfaceDepths>,
}

impl SplatFrame<'_> {
    /// There is a canvas for each of the frame's planes, which an engine has filled.
    pub fn write_first_hits<const N: usize>(
        &self,
        frame: &FrameContext<'_>,
        (hits, surfaces): (&Overlay, Option<&SurfaceDepths>),
        canvases: arrayvec::ArrayVec<Canvas<'_>, N>,
        job: Job<'_>,
    ) {
        let writer = Writer { splats: self, clouds: self.seen_clouds(hits.pixels()), frame, hits, surfaces };
        Job { slice: None, ..job }.each_tile_of_all(canvases, TILE, &|tiles| {
            dispatch!(job.level, simd => writer.write_tile(simd, tiles));
        });
    }
}

impl Writer<'_> {
    #[simd]
    fn write_tile<S: Simd>(&self, simd: S, tiles: &mut [Tile<'_>]) {
        let (columns, rows) = (tiles[0].columns.clone(), tiles[0].rows.clone());
        let through = through_at(self.frame.data.alpha_cutoff);
        for y in rows {
            for left in columns.clone().step_by(LANES) {
                let Some(layer) = self.hits.layers_at((left, y)).first() else { continue };
                let centres = (lane_numbers(simd) + left as i32).to_float::<Floats<S>>() + 0.5;
                let (rays, have_rays) = self.frame.view.warped_rays(centres, floats(simd, y as f32 + 0.5));
                for lane in LaneSet::of(have_rays & first_lanes(simd, columns.end - left)) {
                    let (x, (cell, at)) = (left + lane, cell_of((left + lane, y)));
                    let (depth, number) = (layer[cell].0[DEPTH][at], layer[cell].0[NUMBER][at].to_bits());
                    let is_hidden =
                        self.surfaces.is_some_and(|surfaces| surfaces.at(x as isize, y as isize) <= depth);
                    if layer[cell].0[THROUGH][at] <= through && !is_hidden {
                        self.write_pixel(
                            (x, y),
                            (number, depth),
                            [rays.origin.lane(lane), rays.direction.lane(lane)],
                            tiles,
                        );
                    }
                }
            }
        }
    }

    fn write_pixel(
        &self,
        place: (usize, usize),
        (number, depth): (u32, f32),
        [origin, direction]: [Vec3; 2],
        tiles: &mut [Tile<'_>],
    ) {
        let (FrameContext { view, data, planes, .. }, camera) = (self.frame, &self.splats.camera);
        let cloud = &self.clouds[self.clouds.partition_point(|cloud| cloud.first <= number) - 1];
        let is_wide = camera.optics.is_wide();
        let point = origin + direction * if is_wide { depth } else { depth / direction.dot(view.forward) };
        let in_camera_axes =
            |vector: Vec3| Vec3::new(vector.dot(view.right), -vector.dot(view.up), vector.dot(view.forward));
        for (plane, tile) in planes.iter().zip(tiles) {
            let value = match plane {
                Pass::Depth if camera.optics.lens == Lens::Fisheye => Vec3::splat(point.dot(view.forward)),
                Pass::Depth => Vec3::splat(depth),
                Pass::Normal => {
                    let own =
                        cloud.placed.splats.records[(number - cloud.first) as usize].unpacked().normal();
                    let normal = (cloud.placed.transform.matrix3.inverse().transpose() * own)
                        .normalize_or_zero()
                        .as_vec3();
                    let normal = if normal.dot(direction) > 0.0 { -normal } else { normal };
                    if data.axes == Axes::Camera { in_camera_axes(normal) } else { normal }
                }
                Pass::Position if data.axes == Axes::Camera => in_camera_axes(point),
                Pass::Position => point + camera.eye.as_vec3(),
                Pass::Mask => Vec3::ONE,
                Pass::Id => Vec3::ONE.with_x(f32::from_bits(cloud.placed.id)),
                Pass::Uv => Vec3::ZERO,
                Pass::Flow => {
                    let flow = data.flow.expect("the renderer prepares it for this plane");
                    let [right, down] =
                        flow.at(cloud.placed.shape as usize, 0, point.as_dvec3() + camera.eye);
                    Vec3::new(right, down, 0.0)
                }
                Pass::Colour | Pass::Linear | Pass::Albedo | Pass::Light | Pass::Visibility => {
                    unreachable!("these planes are means of samples, or a stage's")
                }
            };
            tile.put_one(place, value);
        }
    }
}
