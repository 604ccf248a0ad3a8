//! The TILEMAP block, which places all that a Tiled map holds.

use crate::formats::files::Files;
use crate::formats::rt::document::Block;
use crate::formats::tiled::{self, Placement};
use crate::scene::stage::Stage;

/// Adds it to the stage, and gives its size.
pub fn read(block: &Block<'_>, files: &dyn Files, stage: &mut Stage) -> Option<(u32, u32)> {
    let default = Placement::default();
    let placement = Placement {
        offset: block.pair("LOC").map_or(default.offset, Into::into),
        layer: block.layer(),
        tint: block.tint().map_or(default.tint, Into::into),
        opacity: block.fraction("OPACITY").unwrap_or(default.opacity),
        unlit: block.flag("UNLIT"),
        gloss: block.fraction("GLOSS").unwrap_or(default.gloss),
        casts_shadow: block.switch("SHADOW").unwrap_or(default.casts_shadow),
        depth: block.length("DEPTH").unwrap_or(default.depth),
        ..default
    };
    block.require("FILE")?;
    let (path, name) = block.file(files, "FILE")?;
    let map = block.log.adopt(name, tiled::read(files, &path, placement))?;
    stage.maps.extend(map.maps);
    stage.sprites.extend(map.sprites);
    stage.occluders.extend(map.occluders);
    stage.lights.extend(map.lights);
    Some(map.size)
}
