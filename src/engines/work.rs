//! A frame that more than one device can draw.

use crate::integrator::{FrameContext, Stats};
use crate::stage_setup::{DiagramContext, StageContext};

#[derive(Clone, Copy)]
pub enum Work<'a> {
    Whitted(&'a FrameContext<'a>, &'a Stats),
    Stage(&'a StageContext<'a>),
    Diagram(&'a DiagramContext<'a>),
}
