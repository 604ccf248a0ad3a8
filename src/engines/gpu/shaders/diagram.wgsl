// The ray diagram, as engines/diagram paints it. Lengths are in pixels.

struct Bulb {
    colour: vec3f,
    radius: f32,
    position: vec2f,
    glow: f32,
}

struct Line {
    direction: vec2f,
    reach: f32,
}

const RAY_OPACITY = 0.8;
const RIM = 1.5;

@group(1) @binding(4) var<storage> bulbs: array<Bulb>;
@group(1) @binding(5) var<storage> lines: array<Line>;

// Premultiplied by alpha.
var<private> painted: vec4f;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let at = id.xy + vec2(0u, band.first_row);
    if any(at >= band.size) {
        return;
    }
    let pixel = band.corner + at;
    for (var light = 0u; light < sheet.lights; light++) {
        paint(bulbs[light].colour, cover_of_fan(light, vec2f(pixel) + 0.5 - bulbs[light].position));
    }
    for (var listed = blockers_by_tile[tile_at(pixel)]; listed < blockers_by_tile[tile_at(pixel) + 1u]; listed++) {
        paint_blocker(blockers[blockers_by_tile[listed]], on_stage(pixel));
    }
    for (var light = 0u; light < sheet.lights; light++) {
        let bulb = bulbs[light];
        let way = distance(vec2f(pixel) + 0.5, bulb.position);
        let nearness = max(1.0 - way / bulb.glow, 0.0);
        paint(bulb.colour, nearness * nearness * nearness);
        paint(mix(bulb.colour, vec3(1.0), 0.8), coverage(bulb.radius - way));
    }
    develop(at.y * band.size.x + at.x, painted);
    check_loops();
}

fn paint(colour: vec3f, opacity: f32) {
    painted = mix(painted, vec4(min(colour, vec3(1.0)), 1.0), saturate(opacity));
}

fn coverage(depth: f32) -> f32 {
    return saturate(depth + 0.5);
}

// Only the rays that pass through a small circle around the pixel can touch it.
fn cover_of_fan(light: u32, offset: vec2f) -> f32 {
    let seen = offset * sheet.pixel;
    let sine = (sheet.stroke / 2.0 + 1.0) * max(sheet.pixel.x, sheet.pixel.y) / length(seen);
    let count = i32(sheet.rays);
    var span = vec2(0, count);
    if sine < 1.0 {
        // The margin is for the error that WGSL allows in angles.
        span = vec2i(ceil((atan2(seen.y, seen.x) + vec2(-1.0, 1.0) * (asin(sine) + 1e-3)) / TAU * f32(count)));
    }
    var clear = 1.0;
    for (var ray = span.x; ray < span.y && clear > 1e-4; ray++) {
        let line = lines[light * sheet.rays + u32(ray + count) % sheet.rays];
        let travelled = dot(line.direction, offset);
        let depth = (sheet.stroke / 2.0 - abs(perp_dot(line.direction, offset))) / max(abs(line.direction.x), abs(line.direction.y));
        clear *= 1.0 - RAY_OPACITY * f32(line.reach > 0.0) * coverage(depth) * coverage(travelled) * coverage(line.reach - travelled);
    }
    return 1.0 - clear;
}

fn paint_blocker(blocker: Blocker, point: vec2f) {
    let rim = RIM * sheet.stroke;
    if !is_near(blocker, point, sheet.pixel * (rim + 1.0)) {
        return;
    }
    var depth = distance_to_edges(blocker, point, 1.0 / sheet.pixel);
    switch blocker.form {
        case CIRCLE: {
            let offset = point - (blocker.low + blocker.high) / 2.0 + 1e-9;
            depth = ((blocker.high.x - blocker.low.x) / 2.0 - length(offset)) / length(normalize(offset) * sheet.pixel);
        }
        case OUTLINE: { depth = select(-depth, depth, is_inside(blocker, point)); }
        default: { depth = rim - depth; }
    }
    let inner = coverage(depth - rim);
    paint(mix(blocker.paint.rgb, vec3(1.0), 0.45 * (1.0 - inner)), coverage(depth) * mix(1.0, blocker.paint.a, inner));
}
