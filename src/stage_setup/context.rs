//! The inputs of one frame of a stage.

use crate::film::Resolver;
use crate::math::{DVec2, Vec3};
use crate::scene::stage::{ShadowCaster, Stage};
use crate::settings::Pass;

/// One frame of a validated stage, with every setting resolved.
pub struct StageContext<'a> {
    pub stage: &'a Stage,
    pub size: (u32, u32),
    /// Any pass but depth.
    pub pass: Pass,
    pub shadows: bool,
    /// The bare floor's colour, or `None` if the resolver's background shows instead.
    pub floor: Option<Vec3>,
    pub resolver: Resolver<'a>,
}

impl StageContext<'_> {
    /// A pixel's width and height in stage units.
    pub fn pixel(&self) -> DVec2 {
        let [stage, picture] =
            [self.stage.size, self.size].map(|(width, height)| DVec2::new(width.into(), height.into()));
        stage / picture
    }

    /// The colour that a caster is painted in. A sprite's outline has none.
    pub fn colour_of(&self, caster: &ShadowCaster) -> Option<Vec3> {
        if caster.is_sprite { None } else { self.stage.occluders[caster.source].colour.map(Vec3::from) }
    }
}

/// Half the width of a painted line, in stage units: 1, or more where that would leave gaps between pixels.
pub fn line_half_width(pixel: DVec2) -> f64 {
    (pixel.max_element() * 0.6).max(1.0)
}
