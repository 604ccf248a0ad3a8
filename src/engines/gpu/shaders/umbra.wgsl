// How much of a light its shadows hide from a pixel, by the bands of engines/stage/umbra.rs.
// Everything is measured from the point below the light.

struct Shadow {
    // Four half-planes around it: their normals' x, their y, and their offsets.
    fence: mat3x4f,
    // An edge's ends, or a circle's centre and radius.
    ends: vec4f,
    tint: vec3f,
    height: f32,
    // Zero for a circle.
    normal: vec2f,
    offset: f32,
    owner: u32,
}

const MOST_BANDS = 48u;

// The bands of the shadows that are taken together: all the opaque ones, or those of one tinted blocker.
var<private> bands: array<vec2f, MOST_BANDS>;
var<private> band_count: u32;

fn add_band(added: vec2f) {
    var last = added;
    for (var number = 0u; number < band_count; number++) {
        let earlier = bands[number];
        bands[number] = min(earlier, last);
        last = max(earlier, last);
    }
    if band_count < MOST_BANDS {
        bands[band_count].x = last.x;
        band_count++;
    }
    bands[band_count - 1u].y = last.y;
}

// The share that the bands cover between them. It clears them.
fn take_bands() -> f32 {
    var sum = 0.0;
    var reached = 0.0;
    for (var number = 0u; number < band_count; number++) {
        sum += bands[number].y - max(bands[number].x, reached);
        reached = bands[number].y;
    }
    band_count = 0u;
    return min(sum, 1.0);
}

fn is_behind(shadow: Shadow, point: vec2f, light_height: f32) -> bool {
    if all(shadow.normal == vec2(0.0)) {
        let entry = entry_into(shadow, point);
        return entry.y > 0.0 && entry.x > 0.0 && entry.x < 1.0 && entry.x * light_height < shadow.height;
    }
    let depth = dot(point, shadow.normal);
    let sides = shadow.ends.xz * point.y - shadow.ends.yw * point.x;
    return sides.x >= 0.0 && sides.y < 0.0 && depth > shadow.offset && (depth - shadow.offset) * light_height < depth * shadow.height;
}

fn band_of(shadow: Shadow, point: vec2f, light_height: f32, size: f32) -> vec2f {
    if size == 0.0 {
        return vec2(0.0, f32(is_behind(shadow, point, light_height)));
    }
    let squared = dot(point, point);
    let depths = vec2(dot(point, shadow.ends.xy), dot(point, shadow.ends.zw));
    // Each end as the pixel sees it: how far to the side, and how far toward the light.
    var right = vec2(perp_dot(shadow.ends.xy, point), squared - depths.x);
    var left = vec2(perp_dot(shadow.ends.zw, point), squared - depths.y);
    var entry: f32;
    if all(shadow.normal == vec2(0.0)) {
        let room = dot(point - shadow.ends.xy, point - shadow.ends.xy) - shadow.ends.z * shadow.ends.z;
        entry = entry_into(shadow, point).x;
        if room <= 0.0 || entry >= 1.0 {
            return vec2(0.0);
        }
        let aside = vec2(right.y, -right.x) * shadow.ends.z;
        left = right * sqrt(room) - aside;
        right = right * sqrt(room) + aside;
    } else {
        let depth = dot(point, shadow.normal);
        if depth <= shadow.offset || all(depths <= vec2(0.0)) {
            return vec2(0.0);
        }
        entry = clamp((depth - shadow.offset) / max(depth, 1e-20) * squared, min(right.y, left.y), max(right.y, left.y)) / squared;
        let at_light = vec2(perp_dot(shadow.ends.xy, shadow.ends.zw), depths.y - depths.x);
        right = select(right, at_light, depths.x < 0.0);
        left = select(left, -at_light, depths.y < 0.0);
    }
    if right.y <= 0.0 && left.y <= 0.0 {
        return vec2(0.0);
    }
    let per_width = sqrt(squared) * 0.5 / size;
    let start = select(0.0, area_left_of(left.x / left.y * per_width), left.y > 0.0);
    var width = max(select(1.0, area_left_of(right.x / right.y * per_width), right.y > 0.0) - start, 0.0);
    if shadow.height < light_height + size {
        width *= area_left_of((shadow.height / clamp(entry, 1e-20, 1.0) - light_height) * 0.5 / size);
    }
    return vec2(start, start + width);
}

// The share of the way to the light at which a circle is met or passed, and a number that is positive if it is met.
fn entry_into(circle: Shadow, point: vec2f) -> vec2f {
    let squared = dot(point, point);
    let side = perp_dot(circle.ends.xy, point);
    let room = squared * circle.ends.z * circle.ends.z - side * side;
    return vec2((squared - dot(point, circle.ends.xy) - sqrt(max(room, 0.0))) / squared, room);
}

fn area_left_of(diameters: f32) -> f32 {
    let radii = saturate(diameters + 0.5) * 2.0 - 1.0;
    let square = radii * radii;
    return radii * ((square * -15.0 - 19.0) * square + 162.0) / 256.0 + 0.5;
}
