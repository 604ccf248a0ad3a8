// The ray diagram, as engines/diagram paints it. Lengths are in pixels.

struct Bulb {
    colour: vec3f,
    radius: f32,
    position: vec2f,
    glow: f32,
}

struct Line {
    direction: vec2f,
    extent: f32,
}

@group(1) @binding(4) var<storage> bulbs: array<Bulb>;
@group(1) @binding(5) var<storage> lines: array<Line>;

// Premultiplied by alpha.
var<private> painted: vec4f;

@compute @workgroup_size(STAGE_BLOCK, STAGE_BLOCK)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let at = id.xy + vec2(0u, band.first_row);
    if any(at >= band.size) {
        return;
    }
    let pixel = band.corner + at;
    for (var light = 0u; light < uniforms.lights; light++) {
        paint(bulbs[light].colour, fan_opacity(light, vec2f(pixel) + 0.5 - bulbs[light].position));
    }
    for (var slot = casters_by_tile[tile_at(pixel)]; slot < casters_by_tile[tile_at(pixel) + 1u]; slot++) {
        paint_caster(casters[casters_by_tile[slot]], on_stage(pixel));
    }
    for (var light = 0u; light < uniforms.lights; light++) {
        let bulb = bulbs[light];
        let bulb_distance = distance(vec2f(pixel) + 0.5, bulb.position);
        let fade = max(1.0 - bulb_distance / bulb.glow, 0.0);
        paint(bulb.colour, fade * fade * fade);
        paint(mix(bulb.colour, vec3(1.0), BULB_WHITENESS), coverage(bulb.radius - bulb_distance));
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

// The opacity of one light's rays at a pixel. Only those that pass through a small circle around it are tested.
fn fan_opacity(light: u32, offset: vec2f) -> f32 {
    let seen = offset * uniforms.pixel;
    let sine = quotient((uniforms.line_size / 2.0 + 1.0) * max(uniforms.pixel.x, uniforms.pixel.y), length(seen));
    let count = i32(uniforms.rays);
    var span = vec2(0, count);
    if sine < 1.0 {
        // The margin covers the error that WGSL allows in atan2 and asin.
        span = vec2i(ceil((atan2(seen.y, seen.x) + vec2(-1.0, 1.0) * (asin(sine) + 1e-3)) / TAU * f32(count)));
    }
    var transmittance = 1.0;
    for (var ray = span.x; ray < span.y && transmittance > 1e-4; ray++) {
        let line = lines[light * uniforms.rays + u32(ray + count) % uniforms.rays];
        let travelled = dot(line.direction, offset);
        let depth = (uniforms.line_size / 2.0 - abs(perp_dot(line.direction, offset))) / max(abs(line.direction.x), abs(line.direction.y));
        transmittance *= 1.0 - RAY_OPACITY * f32(line.extent > 0.0) * coverage(depth) * coverage(travelled) * coverage(line.extent - travelled);
    }
    return 1.0 - transmittance;
}

fn paint_caster(caster: CasterRecord, point: vec2f) {
    let rim = RIM * uniforms.line_size;
    if !is_near(caster, point, uniforms.pixel * (rim + 1.0)) {
        return;
    }
    var depth = distance_to_edges(caster, point, 1.0 / uniforms.pixel);
    switch caster.kind {
        case CIRCLE: {
            let offset = point - (caster.low + caster.high) / 2.0;
            depth = ((caster.high.x - caster.low.x) / 2.0 - length(offset)) / length(unit_or(vec3(offset, 0.0), vec3(1.0, 0.0, 0.0)).xy * uniforms.pixel);
        }
        case OUTLINE: { depth = select(-depth, depth, is_inside(caster, point)); }
        default: { depth = rim - depth; }
    }
    let inner = coverage(depth - rim);
    paint(mix(caster.paint.rgb, vec3(1.0), RIM_WHITENESS * (1.0 - inner)), coverage(depth) * mix(1.0, caster.paint.a, inner));
}
