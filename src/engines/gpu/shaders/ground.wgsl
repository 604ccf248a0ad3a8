// Painting sprites and occluders into the colour and normal buffers.

// Its image is the unit square, and one that repeats is several.
struct Sprite {
    // From a place in the picture, in pixels.
    to_image: mat3x2f,
    low: vec2f,
    high: vec2f,
    // From a normal map's tilt to the stage's.
    turn: mat2x2f,
    colours: Reading,
    normals: Reading,
    is_crisp: u32,
    repeats: u32,
    is_unlit: u32,
    has_normals: u32,
}

// A level, and the share of the next one.
struct Reading {
    level: u32,
    share: f32,
}

@group(1) @binding(4) var<storage> sprites_by_tile: array<u32>;
@group(1) @binding(5) var<storage> sprites: array<Sprite>;
@group(1) @binding(6) var<storage, read_write> grounds: array<Ground>;

const UP = vec3(0.0, 0.0, 1.0);

var<private> albedo: vec4f;
var<private> glow: vec3f;
var<private> normal: vec3f;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let at = id.xy + vec2(0u, band.first_row);
    if any(at >= band.size) {
        return;
    }
    let pixel = band.corner + at;
    let tile = tile_at(pixel);
    albedo = sheet.floor;
    normal = UP * max(sheet.floor.a, 1e-6);
    for (var listed = sprites_by_tile[tile]; listed < sprites_by_tile[tile + 1u]; listed++) {
        paint(sprites[sprites_by_tile[listed]], vec2f(pixel) + sheet.within);
    }
    var owner = NOTHING;
    for (var listed = blockers_by_tile[tile]; listed < blockers_by_tile[tile + 1u]; listed++) {
        let blocker = blockers[blockers_by_tile[listed]];
        if stands_on(blocker, on_stage(pixel)) {
            owner = blockers_by_tile[listed];
            cover(blocker.paint, UP, true);
        }
    }
    let tilt = vec3i(round(unit_or(normal, UP) * NORMAL_STEPS));
    let packed = (tilt.x << 21u) | ((tilt.y & 0x7FF) << 10u) | (tilt.z & 0x3FF);
    grounds[at.y * band.size.x + at.x] = Ground(pack4x8unorm(albedo), pack4x8unorm(vec4(glow, 0.0)), packed, owner);
    check_loops();
}

fn cover(colour: vec4f, facing: vec3f, is_lit: bool) {
    let left = 1.0 - colour.a;
    albedo = albedo * left + vec4(colour.rgb * f32(is_lit), colour.a);
    glow = glow * left + colour.rgb * f32(!is_lit);
    normal = select(normal, mix(normal, facing, colour.a), is_lit);
}

fn stands_on(blocker: Blocker, point: vec2f) -> bool {
    if !is_near(blocker, point, vec2(sheet.stroke)) {
        return false;
    }
    switch blocker.form {
        case CIRCLE: { return distance(point * 2.0, blocker.low + blocker.high) < blocker.high.x - blocker.low.x; }
        case OUTLINE: { return is_inside(blocker, point); }
        default: { return blocker.paint.a > 0.0 && distance_to_edges(blocker, point, vec2(1.0)) < sheet.stroke; }
    }
}

fn paint(sprite: Sprite, point: vec2f) {
    var uv = sprite.to_image * vec3(point, 1.0);
    if any(uv < sprite.low) || any(uv > sprite.high) {
        return;
    }
    uv = select(uv, fract(uv), sprite.repeats != 0u);
    var facing = UP;
    if sprite.has_normals != 0u {
        let texel = read(sprite, sprite.normals, uv);
        let tilt = texel.xyz * 2.0 - texel.a;
        facing = unit_or(vec3(sprite.turn * tilt.xy, tilt.z), UP);
    }
    cover(read(sprite, sprite.colours, uv), facing, sprite.is_unlit == 0u);
}

fn read(sprite: Sprite, reading: Reading, uv: vec2f) -> vec4f {
    let finer = read_level(sprite, levels[reading.level], uv);
    if reading.share == 0.0 {
        return finer;
    }
    return mix(finer, read_level(sprite, levels[reading.level + 1u], uv), reading.share);
}

fn read_level(sprite: Sprite, level: Level, uv: vec2f) -> vec4f {
    let size = vec2f(level.size);
    let border = select(0.5 / size, vec2(0.0), sprite.repeats != 0u);
    return bilinear(level, clamp(select(uv, (floor(uv * size + 1e-3) + 0.5) / size, sprite.is_crisp != 0u), border, 1.0 - border));
}
