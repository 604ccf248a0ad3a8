//! Drawing a part of a picture with the very pixels of the whole.

use super::resolved::ResolvedSettings;
use crate::budget::Budget;
use crate::engines::{path, raster, starfield, whitted};
use crate::error::{Error, Result};
use crate::math::digest;
use crate::picture::{Picture, RegionInfo};
use crate::scene::Scene;
use crate::settings::{Engine, Settings};
use crate::stage_setup;

/// Two blank parts: the region, and the whole tiles around it that have to be drawn for it.
pub fn blanks(
    scene: &Scene,
    settings: &Settings,
    resolved: &ResolvedSettings,
    [x, y, width, height]: [u32; 4],
    budget: &Budget,
) -> Result<[Picture; 2]> {
    let whole = <[u32; 2]>::from(resolved.size);
    let end = [x.saturating_add(width), y.saturating_add(height)];
    if width == 0 || height == 0 || end[0] > whole[0] || end[1] > whole[1] {
        return Err(Error::settings(format!(
            "the region {x},{y},{width},{height} must have pixels, and lie within the size {}x{}",
            whole[0], whole[1]
        )));
    }
    let (tile, render) =
        (tile(scene, resolved).map(|side| side as u32), fingerprint(scene, settings, resolved));
    let margin = if resolved.engine == Engine::Path && resolved.path.denoise {
        path::DENOISER_REACH as u32
    } else {
        0
    };
    let blank = |corner: [u32; 2], end: [u32; 2]| {
        let size = (end[0] - corner[0], end[1] - corner[1]);
        let mut part = Picture::blank(size, resolved.layout(), budget)?;
        part.region = Some(RegionInfo { corner, whole, render });
        Result::<_>::Ok(part)
    };
    let outer_corner = [0, 1].map(|axis| [x, y][axis].saturating_sub(margin) / tile[axis] * tile[axis]);
    let outer_end = [0, 1].map(|axis| (end[axis] + margin).next_multiple_of(tile[axis]).min(whole[axis]));
    Ok([blank([x, y], end)?, blank(outer_corner, outer_end)?])
}

/// The size of the tiles that the picture is drawn in.
pub fn tile(scene: &Scene, resolved: &ResolvedSettings) -> [usize; 2] {
    match resolved.engine {
        _ if scene.stage.is_some() => [stage_setup::TILE; 2],
        _ if scene.world.is_empty() && resolved.starfield(scene).is_some() => starfield::TILE,
        Engine::Raster => raster::TILE,
        Engine::Whitted => [whitted::TILE; 2],
        Engine::Path => [path::TILE; 2],
    }
}

/// A hash of all that decides the whole picture's pixels.
fn fingerprint(scene: &Scene, settings: &Settings, resolved: &ResolvedSettings) -> u64 {
    // Parts may spell out what others leave to the file.
    let settings = settings
        .clone()
        .size(resolved.size.0, resolved.size.1)
        .samples(resolved.samples)
        .engine(resolved.engine)
        .frame(resolved.when.time.frame)
        .pass(resolved.pass);
    let (denoise, occlusion) = (resolved.path.denoise.then_some(true), resolved.occlusion.then_some(true));
    let settings = Settings { denoise, occlusion, ..settings };
    // A program may have made or changed the stage.
    digest(
        format!("{:?}", (scene.current_digest(), &scene.stage, settings.digest(), &resolved.when.clip))
            .as_bytes(),
    )
}
