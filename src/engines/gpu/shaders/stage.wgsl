// What every 2D shader uses: the frame's uniforms and the G-buffer's layout.

struct StageUniforms {
    // Premultiplied by alpha.
    floor: vec4f,
    ambient: vec3f,
    pass_code: u32,
    // A pixel's width and height in stage units.
    pixel: vec2f,
    // This sample's offset within its pixel.
    subpixel: vec2f,
    tiles_across: u32,
    sample: u32,
    // Half the width of a painted line in stage units, or a diagram's line width in pixels.
    line_size: f32,
    lights: u32,
    rays: u32,
}

// One pixel of the G-buffer. Colours are premultiplied bytes.
struct GBufferPixel {
    albedo: u32,
    emissive: u32,
    // Signed x, y and z in 11, 11 and 10 bits.
    normal: i32,
    // The solid that it lies on top of, and that top's height.
    solid: u32,
    top: f32,
}

const NORMAL_STEPS = vec3(1023.0, 1023.0, 511.0);

@group(1) @binding(0) var<uniform> uniforms: StageUniforms;

// In a per-tile array, the items of tile t are at the indices from array[t] up to array[t + 1].
fn tile_at(pixel: vec2u) -> u32 {
    return pixel.y / TILE * uniforms.tiles_across + pixel.x / TILE;
}

fn on_stage(pixel: vec2u) -> vec2f {
    return (vec2f(pixel) + uniforms.subpixel) * uniforms.pixel;
}

fn perp_dot(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}
