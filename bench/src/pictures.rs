//! Comparing the two sides' pictures. If `BENCH_PICTURES` names a folder, they are saved there.

use std::path::Path;

use anyhow::Result;

/// Whether two pixels are within this many steps of each other in every channel.
pub fn agree(ours: &[u8], theirs: &[u8], tolerance: u8) -> bool {
    ours.iter().zip(theirs).all(|(a, b)| a.abs_diff(*b) <= tolerance)
}

pub fn save(case: &str, side: &str, (width, height): (u32, u32), rgba: &[u8]) -> Result<()> {
    let Some(folder) = std::env::var_os("BENCH_PICTURES") else { return Ok(()) };
    let mut ppm = format!("P6 {width} {height} 255\n").into_bytes();
    ppm.extend(rgba.chunks(4).flat_map(|pixel| &pixel[..3]));
    Ok(std::fs::write(Path::new(&folder).join(format!("{case}, {side}.ppm")), ppm)?)
}
