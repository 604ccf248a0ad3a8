// A 2D stage's frame, and its lists of what touches each tile.

struct Sheet {
    // Premultiplied by alpha.
    floor: vec4f,
    ambient: vec3f,
    records: u32,
    // A pixel's sides on the stage.
    pixel: vec2f,
    // Where this sample lies in its pixel.
    within: vec2f,
    tiles_across: u32,
    sample: u32,
    // Half the width of a painted line, or a diagram's pen.
    stroke: f32,
    lights: u32,
    rays: u32,
}

// A pixel of the colour and normal buffers. Colours are premultiplied bytes.
struct Ground {
    albedo: u32,
    glow: u32,
    // In 11, 11 and 10 bits.
    normal: i32,
    // The blocker that it is inside.
    owner: u32,
}

const NORMAL_STEPS = vec3(1023.0, 1023.0, 511.0);
const TILE = 64u;

@group(1) @binding(0) var<uniform> sheet: Sheet;

// A list starts with where each tile's numbers are in it, and where the last one's end.
fn tile_at(pixel: vec2u) -> u32 {
    return pixel.y / TILE * sheet.tiles_across + pixel.x / TILE;
}

fn on_stage(pixel: vec2u) -> vec2f {
    return (vec2f(pixel) + sheet.within) * sheet.pixel;
}

fn perp_dot(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}
