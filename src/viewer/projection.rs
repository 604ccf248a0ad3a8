//! Between the points of a stage and the pixels of the frame.

use crate::math::{DAffine2, DVec2};
use crate::scene::stage::Camera;

pub struct StageProjection {
    pub camera: Camera,
    pub stage_size: (u32, u32),
    /// The picture's top left and size within the frame.
    pub area: [DVec2; 2],
}

impl StageProjection {
    pub fn to_frame(&self) -> DAffine2 {
        let view = self.camera.view(self.stage_size, self.stage_size);
        DAffine2::from_translation(self.area[0])
            * DAffine2::from_scale(self.area[1] / view.size)
            * view.from_stage
    }

    pub fn point_at(&self, pixel: DVec2) -> DVec2 {
        self.to_frame().inverse().transform_point2(pixel)
    }

    pub fn clamped(&self, pixel: DVec2) -> DVec2 {
        pixel.clamp(self.area[0], self.area[0] + self.area[1])
    }
}
