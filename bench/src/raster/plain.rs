//! The textbook rasterizer: scalar edge functions at every pixel of each triangle's bounding box.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::workload::{AMBIENT, BACKGROUND, BRIGHTNESS, Look, Workload};

pub struct Plain<'a> {
    work: &'a Workload,
    pub pixels: Vec<[u8; 4]>,
    /// One over the depth, so 0 is empty.
    nearness: Vec<f32>,
}

impl<'a> Plain<'a> {
    pub fn new(work: &'a Workload) -> Self {
        Self { work, pixels: vec![[0; 4]; work.pixels()], nearness: vec![0.0; work.pixels()] }
    }

    pub fn clear(&mut self) {
        let [red, green, blue] = BACKGROUND;
        self.pixels.fill([red, green, blue, u8::MAX]);
        self.nearness.fill(0.0);
    }

    /// Knows only flat shading, and does not clip.
    pub fn draw(&mut self, frame: u32, cull: bool) {
        let work = self.work;
        let Look::Flat { colours, sun } = &work.look else { unreachable!("only the cube is drawn so") };
        let (to_clip, turn) = (work.to_clip(frame), work.turn(frame));
        let half = Vec2::new(work.size.0 as f32, work.size.1 as f32) / 2.0;
        self.clear();
        for (number, &[first, ..]) in work.mesh.triangles.iter().enumerate() {
            let corners = work.mesh.corners(number).map(|corner| {
                let clip = to_clip * corner.extend(1.0);
                (half + half * Vec2::new(clip.x, -clip.y) / clip.w).extend(clip.w.recip())
            });
            let light = AMBIENT + BRIGHTNESS * (turn * work.normals[first as usize]).dot(*sun).max(0.0);
            let rgba =
                (colours[first as usize] * light).extend(1.0).to_array().map(|value| (value * 255.0) as u8);
            let [a, b, c] = corners;
            if edge(a, b, c.xy()) > 0.0 {
                self.fill([a, b, c], rgba);
            } else if !cull {
                self.fill([a, c, b], rgba);
            }
        }
    }

    fn fill(&mut self, [a, b, c]: [Vec3; 3], rgba: [u8; 4]) {
        let (width, height) = (self.work.size.0 as usize, self.work.size.1 as usize);
        let (low, high, per_area) = (a.min(b).min(c), a.max(b).max(c).ceil(), edge(a, b, c.xy()).recip());
        for y in low.y as usize..(high.y as usize).min(height) {
            for x in low.x as usize..(high.x as usize).min(width) {
                let point = Vec2::new(x as f32 + 0.5, y as f32 + 0.5);
                let (of_a, of_b, of_c) = (edge(b, c, point), edge(c, a, point), edge(a, b, point));
                if of_a >= 0.0 && of_b >= 0.0 && of_c >= 0.0 {
                    let (at, nearness) = (y * width + x, (of_a * a.z + of_b * b.z + of_c * c.z) * per_area);
                    if nearness > self.nearness[at] {
                        (self.nearness[at], self.pixels[at]) = (nearness, rgba);
                    }
                }
            }
        }
    }
}

/// Twice the triangle's area, positive if it runs anticlockwise on the screen.
fn edge(from: Vec3, to: Vec3, point: Vec2) -> f32 {
    (point - from.xy()).perp_dot(to.xy() - from.xy())
}
