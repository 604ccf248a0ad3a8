// The G-buffer pass: compositing sprites and occluders.

// Its image is the unit square in uv. A sprite that repeats covers several squares.
struct Sprite {
    // From the picture's pixel coordinates to uv.
    to_uv: mat3x2f,
    low: vec2f,
    high: vec2f,
    // Rotates and flips a normal map's x and y into the stage's axes.
    normal_transform: mat2x2f,
    colours: MipBlend,
    normals: MipBlend,
    is_nearest: u32,
    repeats: u32,
    is_unlit: u32,
    has_normals: u32,
}

// A mip level, and the weight of the next coarser one.
struct MipBlend {
    level: u32,
    weight: f32,
}

@group(1) @binding(4) var<storage> sprites_by_tile: array<u32>;
@group(1) @binding(5) var<storage> sprites: array<Sprite>;
@group(1) @binding(6) var<storage, read_write> gbuffer: array<GBufferPixel>;

const UP = vec3(0.0, 0.0, 1.0);

var<private> albedo: vec4f;
var<private> emissive: vec3f;
var<private> normal: vec3f;

@compute @workgroup_size(STAGE_BLOCK, STAGE_BLOCK)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let at = id.xy + vec2(0u, band.first_row);
    if any(at >= band.size) {
        return;
    }
    let pixel = band.corner + at;
    let tile = tile_at(pixel);
    albedo = uniforms.floor;
    normal = UP * max(uniforms.floor.a, 1e-6);
    for (var slot = sprites_by_tile[tile]; slot < sprites_by_tile[tile + 1u]; slot++) {
        paint(sprites[sprites_by_tile[slot]], vec2f(pixel) + uniforms.subpixel);
    }
    var solid = NOTHING;
    var top = 0.0;
    for (var slot = casters_by_tile[tile]; slot < casters_by_tile[tile + 1u]; slot++) {
        let caster = casters[casters_by_tile[slot]];
        if covers(caster, on_stage(pixel)) {
            solid = select(solid, caster.solid, caster.height >= top);
            top = max(top, caster.height);
            blend_over(caster.paint, UP, true);
        }
    }
    let tilt = vec3i(round(unit_or(normal, UP) * NORMAL_STEPS));
    let packed = (tilt.x << 21u) | ((tilt.y & 0x7FF) << 10u) | (tilt.z & 0x3FF);
    gbuffer[at.y * band.size.x + at.x] = GBufferPixel(pack4x8unorm(albedo), pack4x8unorm(vec4(emissive, 0.0)), packed, solid, top);
    check_loops();
}

fn blend_over(colour: vec4f, surface_normal: vec3f, is_lit: bool) {
    let remaining = 1.0 - colour.a;
    albedo = albedo * remaining + vec4(colour.rgb * f32(is_lit), colour.a);
    emissive = emissive * remaining + colour.rgb * f32(!is_lit);
    normal = select(normal, mix(normal, surface_normal, colour.a), is_lit);
}

fn covers(caster: CasterRecord, point: vec2f) -> bool {
    if !is_near(caster, point, vec2(uniforms.line_size)) {
        return false;
    }
    switch caster.kind {
        case CIRCLE: { return distance(point * 2.0, caster.low + caster.high) < caster.high.x - caster.low.x; }
        case OUTLINE: { return is_inside(caster, point); }
        default: { return caster.paint.a > 0.0 && distance_to_edges(caster, point, vec2(1.0)) < uniforms.line_size; }
    }
}

fn paint(sprite: Sprite, point: vec2f) {
    var uv = sprite.to_uv * vec3(point, 1.0);
    if any(uv < sprite.low) || any(uv > sprite.high) {
        return;
    }
    uv = select(uv, fract(uv), sprite.repeats != 0u);
    var surface_normal = UP;
    if sprite.has_normals != 0u {
        let texel = sample_image(sprite, sprite.normals, uv);
        let tilt = texel.xyz * 2.0 - texel.a;
        surface_normal = unit_or(vec3(sprite.normal_transform * tilt.xy, tilt.z), UP);
    }
    blend_over(sample_image(sprite, sprite.colours, uv), surface_normal, sprite.is_unlit == 0u);
}

fn sample_image(sprite: Sprite, mip: MipBlend, uv: vec2f) -> vec4f {
    let finer = sample_level(sprite, levels[mip.level], uv);
    if mip.weight == 0.0 {
        return finer;
    }
    return mix(finer, sample_level(sprite, levels[mip.level + 1u], uv), mip.weight);
}

fn sample_level(sprite: Sprite, level: Level, uv: vec2f) -> vec4f {
    let size = vec2f(level.size);
    let border = select(0.5 / size, vec2(0.0), sprite.repeats != 0u);
    return bilinear(level, clamp(select(uv, (floor(uv * size + 1e-3) + 0.5) / size, sprite.is_nearest != 0u), border, 1.0 - border));
}
