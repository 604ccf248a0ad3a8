//! Colours for looking at data that has none.

use crate::math::{Vec2, Vec3, digest};

/// Ids that are near each other get colours that are not. 0 is black.
pub fn of_id(id: u32) -> [u8; 3] {
    let [red, green, blue, ..] = digest(&id.to_le_bytes()).to_le_bytes();
    if id == 0 { [0; 3] } else { [red, green, blue].map(|byte| byte / 4 * 3 + 64) }
}

/// Red, green and blue grow with x, y and z across the box around the points. Zero, which is a miss, is black.
pub fn of_positions(all: &[[f32; 3]]) -> impl Fn([f32; 3]) -> [u8; 3] + use<> {
    let points = all.iter().copied().map(Vec3::from).filter(|&point| point != Vec3::ZERO);
    let (low, high) = points.fold((Vec3::MAX, Vec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
    let per_length = 215.0 / (high - low).max_element().max(f32::MIN_POSITIVE);
    move |point| match Vec3::from(point) {
        Vec3::ZERO => [0; 3],
        point => ((point - low) * per_length + 40.5).to_array().map(|value| value as u8),
    }
}

/// Red grows across each repeat of a texture, and green down it.
pub fn of_uv(uv: [f32; 2]) -> [u8; 3] {
    let [red, green] = uv.map(|at| ((at - at.floor()) * 255.0 + 0.5) as u8);
    [red, green, 0]
}

/// White is still. The hue is the direction, red for rightward, and the fastest pixel has it in full.
pub fn of_flow(all: &[[f32; 2]]) -> impl Fn([f32; 2]) -> [u8; 3] + use<> {
    const HUES: [Vec2; 3] = [Vec2::X, Vec2::new(-0.5, 0.866), Vec2::new(-0.5, -0.866)];
    let fastest = all.iter().map(|&flow| Vec2::from(flow).length()).fold(f32::MIN_POSITIVE, f32::max);
    move |flow| {
        let flow = Vec2::from(flow) / fastest;
        HUES.map(|hue| (255.5 - (flow.length() - flow.dot(hue)) * 170.0) as u8)
    }
}
