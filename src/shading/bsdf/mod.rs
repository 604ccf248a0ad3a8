//! The BSDF that every engine shares, and RT's Phong terms. Values and pdfs are times π, as [`super`] says.

mod albedo_tables;
mod anisotropy;
mod ggx;
mod layered;
mod phong;
mod sampling;
mod sheen;
mod specular_rays;
mod thin_film;
mod transmission;

pub use albedo_tables::{prepare, prepare_anisotropy};
pub use layered::Bsdf;
pub use phong::{Phong, PunctualResponse};
pub use sampling::BsdfSample;
