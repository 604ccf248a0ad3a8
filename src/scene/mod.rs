//! What there is to draw, as plain data. Readers hand on only checked values: no bad index, no NaN.

mod animated;
mod animation;
mod arena;
mod camera;
pub mod clip;
pub mod dials;
mod document;
mod fog;
mod framing;
mod graph;
pub mod hull;
mod info;
mod light;
mod material;
mod model;
mod node;
mod pattern;
mod pose;
mod solidity;
mod source_map;
pub mod stage;
mod starfield;
mod time;
mod timeline;
mod world;

pub use animated::Animated;
pub use animation::{Animation, AnimationTime};
pub use arena::{Handle, Version, address};
pub use camera::SceneCamera;
pub use clip::{Clip, ClipTime};
pub use document::Scene;
pub use fog::Fog;
pub use framing::Orbit;
pub use graph::{
    AttachedCamera, Deformation, GeometryId, GeometryVersion, GraphVersion, MaterialId, SceneGraph, Shape,
};
pub use info::{CameraInfo, Info, NodeInfo};
pub use light::{Falloff, FixedFunctionTerms, Light, LightKind};
pub use material::{
    AlphaMode, ColourParam, Material, ScalarParam, ShadingModel, TextureBinding, TextureSlot, Variant,
};
pub use model::Model;
pub use node::{Node, NodeId, Transform, invertible};
pub use pattern::{Pattern, PatternKind, Patterning};
pub use pose::{Pose, PosedShape};
pub use source_map::{Origin, SourceMap, Thing};
pub use stage::Stage;
pub use starfield::Starfield;
pub use time::Time;
pub use timeline::{Moment, Script, TimedParts, Timeline};
pub use world::{MaterialUsage, World};

pub use crate::picture::{Environment, Panorama, Sun};
