//! The largest inputs that are accepted. `docs/limits.md` lists them for users.

use std::ops::RangeInclusive;

const PICTURE_SIDE: u32 = 32_768;
const PICTURE_PIXELS: u64 = 1 << 28;
pub const SAMPLES: RangeInclusive<u32> = 1..=65_536;
pub const FPS: RangeInclusive<f64> = 0.001..=1e6;
/// Frames in one movie. An APNG header counts them in 31 bits.
pub const FRAMES: u64 = i32::MAX as u64;
/// The depth of reflections and refractions.
pub const DEPTH: u32 = 1_000;
pub const THREADS: usize = 1_024;
/// The size of one picture that is read, once decoded.
const DECODED_BYTES: u64 = 1 << 30;
/// The greatest compression accepted. PNG's best is 8,256 pixels per byte, and in any format only a picture of one
/// colour does better.
const PIXELS_PER_BYTE: u64 = 10_000;
/// Texels in all of a glTF file's images.
pub const TEXELS: u64 = 1 << 30;
/// Triangles in one mesh. A BVH leaf stores the index of its first in 28 bits.
pub const MESH_TRIANGLES: usize = 1 << 28;
/// Splats in one scene, counting every use. The place of their harmonics must fit in an `i32`.
pub const SPLATS: usize = 1 << 29;
/// The values of each vertex that are kept for colouring by them.
pub const FIELDS: usize = 32;
/// Corners of a concave face, if there is a timeout. Ear clipping takes their square in time, and cannot be stopped.
pub const CONCAVE_CORNERS: usize = 1 << 14;
/// Mesh instances in one model or scene.
pub const PARTS: usize = 1 << 20;
/// Of one solid: its pieces, its materials, and the points of a lathe.
pub const SOLID_PIECES: usize = 1 << 20;
pub const SOLID_MATERIALS: usize = 256;
pub const PROFILE_POINTS: usize = 256;
/// Of solids, groups, loops, included files and parentheses.
pub const NESTING: usize = 64;
/// The bytes of a scene's text that loops and included files may repeat. Each line counts for at least 16.
pub const REPEATED_TEXT: usize = 1 << 25;
/// Nodes in one scene file, which has its own copy of a model's nodes for each use of the model.
pub const NODES: usize = 1 << 22;
/// The largest coordinate. The triangle test multiplies three lengths, and the product must be finite in `f32`.
pub const MAGNITUDE: f64 = 1e12;
/// The largest coordinate of a stage. Much beyond it, `f32` cannot tell neighbouring pixels apart.
pub const STAGE_MAGNITUDE: f64 = 1e7;
/// Cells of one layer of a tile map, and tiles of one tile set.
pub const CELLS: u64 = 1 << 26;
pub const TILES: u64 = 1 << 20;
/// Rays from each light of a ray diagram.
pub const RAYS: u32 = 100_000;
/// The edges and circles within each light's range, summed over a stage's lights.
pub const STAGE_SHADOWS: usize = 1 << 22;
/// Rays from all the lights of a ray diagram together.
pub const DIAGRAM_RAYS: u64 = 1_000_000;
/// Stars in a starfield. A star's rank in depth must be exact in `f32`.
pub const STARS: u32 = 10_000_000;
pub const STAR_RADIUS: f64 = 1_000.0;
/// The tiles that each star overlaps, summed over a frame's stars. Each takes four bytes.
pub const STAR_TILES: usize = 1 << 26;
/// How many errors, and how many warnings, are shown for one file.
pub const DIAGNOSTICS: usize = 100;

/// The most that the geometry and keyframes of a glTF or FBX file may take in memory, given the size of its data.
pub fn unpacked_bytes(stored: usize) -> usize {
    stored.saturating_mul(256).saturating_add(1 << 27)
}

/// The message for a file that exceeds [`unpacked_bytes`].
pub fn past_unpacking(stored: usize) -> String {
    format!(
        "its {stored} bytes of data unpack to more than the limit of {} MiB",
        unpacked_bytes(stored) >> 20
    )
}

/// The most that is unpacked from a gzip, ZIP or 3MF file of this size. Models shrink to about a tenth.
pub fn archived_bytes(stored: usize) -> u64 {
    stored as u64 * 100 + (1 << 26)
}

/// The message for a file that exceeds [`archived_bytes`].
pub fn past_archive(stored: usize) -> String {
    format!(
        "the archive's {stored} bytes unpack to more than the limit of {} MiB",
        archived_bytes(stored) >> 20
    )
}

/// Checks that these are four bytes for each pixel of a picture within the limits, and groups them.
pub fn checked_rgba(width: u32, height: u32, rgba: &[u8]) -> Result<&[[u8; 4]], String> {
    check_picture_size(width, height)?;
    match width as usize * height as usize * 4 {
        needed if needed == rgba.len() => Ok(rgba.as_chunks().0),
        needed => Err(format!("the size {width}x{height} needs {needed} bytes, not {}", rgba.len())),
    }
}

/// Checks a picture's size against the limits.
pub fn check_picture_size(width: u32, height: u32) -> Result<(), String> {
    if width == 0 || height == 0 {
        Err(format!("the size {width}x{height} has no pixels"))
    } else if width.max(height) > PICTURE_SIDE || u64::from(width) * u64::from(height) > PICTURE_PIXELS {
        Err(format!(
            "the size {width}x{height} is too large: the limit is {PICTURE_SIDE} a side and {PICTURE_PIXELS} pixels"
        ))
    } else {
        Ok(())
    }
}

/// Guards against decompression bombs: checks the size and the decoded bytes that a picture's header declares
/// against the limits, and against the file's `length`.
pub fn check_decoding((width, height): (u32, u32), decoded: u64, length: usize) -> Result<(), String> {
    check_picture_size(width, height)?;
    let pixels = u64::from(width) * u64::from(height);
    if pixels > (length as u64 * PIXELS_PER_BYTE).max(1 << 24) {
        Err(format!(
            "its header promises {width}x{height} pixels, past the limit of {PIXELS_PER_BYTE} for each of its {length} bytes"
        ))
    } else if decoded > DECODED_BYTES {
        Err(format!(
            "its {width}x{height} pixels are past the limit of {} MiB once decoded",
            DECODED_BYTES >> 20
        ))
    } else {
        Ok(())
    }
}
