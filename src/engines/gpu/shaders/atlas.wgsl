// Reading textures, which lie in one buffer so that a scene may have any number and any size of them.

// One size of a texture. Its rows have a border of one texel.
struct Level {
    size: vec2u,
    first: u32,
}

@group(2) @binding(0) var<storage> levels: array<Level>;
@group(2) @binding(1) var<storage> texels: array<u32>;

// For coordinates from 0 to 1.
fn bilinear(level: Level, uv: vec2f) -> vec4f {
    let at = uv * vec2f(level.size) + 0.5;
    let share = fract(at);
    let upper = level.first + u32(at.y) * (level.size.x + 2u) + u32(at.x);
    let lower = upper + level.size.x + 2u;
    return mix(between(upper, share.x), between(lower, share.x), share.y);
}

fn between(left: u32, share: f32) -> vec4f {
    return mix(unpack4x8unorm(texels[left]), unpack4x8unorm(texels[left + 1u]), share);
}
