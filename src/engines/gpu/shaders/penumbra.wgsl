// The fraction of a light that its shadows hide from a pixel. engines/stage/penumbra.rs gives the method.
// Coordinates are relative to the point below the light.

struct Shadow {
    // Four half-planes that enclose it, as columns: the normals' x, the normals' y, and the offsets.
    bounds: mat3x4f,
    // An edge's ends, or a circle's centre and radius.
    ends: vec4f,
    tint: vec3f,
    height: f32,
    // Zero for a circle.
    normal: vec2f,
    offset: f32,
    solid: u32,
}

// The intervals of one union: those of all opaque shadows, or those of one tinted solid.
var<private> intervals: array<vec2f, MAX_INTERVALS>;
var<private> interval_count: u32;

fn add_interval(added: vec2f) {
    var last = added;
    for (var index = 0u; index < interval_count; index++) {
        let earlier = intervals[index];
        intervals[index] = min(earlier, last);
        last = max(earlier, last);
    }
    if interval_count < MAX_INTERVALS {
        intervals[interval_count].x = last.x;
        interval_count++;
    }
    intervals[interval_count - 1u].y = last.y;
}

// Returns the length of the intervals' union, and clears them.
fn take_union() -> f32 {
    var sum = 0.0;
    var reached = 0.0;
    for (var index = 0u; index < interval_count; index++) {
        sum += intervals[index].y - max(intervals[index].x, reached);
        reached = intervals[index].y;
    }
    interval_count = 0u;
    return min(sum, 1.0);
}

// Heights are measured from the pixel's own.
fn is_behind(shadow: Shadow, point: vec2f, light_height: f32) -> bool {
    if all(shadow.normal == vec2(0.0)) {
        let entry = intersect_circle(shadow, point);
        return entry.y > 0.0 && entry.x > 0.0 && entry.x < 1.0 && entry.x * light_height < shadow.height;
    }
    let depth = dot(point, shadow.normal);
    let sides = shadow.ends.xz * point.y - shadow.ends.yw * point.x;
    return sides.x >= 0.0 && sides.y < 0.0 && depth > shadow.offset && (depth - shadow.offset) * light_height < depth * shadow.height;
}

fn interval_of(shadow: Shadow, point: vec2f, light_height: f32, size: f32) -> vec2f {
    if size == 0.0 {
        return vec2(0.0, f32(is_behind(shadow, point, light_height)));
    }
    let squared = dot(point, point);
    let depths = vec2(dot(point, shadow.ends.xy), dot(point, shadow.ends.zw));
    // Each end of the silhouette as the pixel sees it: (sideways, toward the light).
    var right = vec2(perp_dot(shadow.ends.xy, point), squared - depths.x);
    var left = vec2(perp_dot(shadow.ends.zw, point), squared - depths.y);
    var entry: f32;
    if all(shadow.normal == vec2(0.0)) {
        let discriminant = dot(point - shadow.ends.xy, point - shadow.ends.xy) - shadow.ends.z * shadow.ends.z;
        entry = intersect_circle(shadow, point).x;
        if discriminant <= 0.0 || entry >= 1.0 {
            return vec2(0.0);
        }
        let aside = vec2(right.y, -right.x) * shadow.ends.z;
        left = right * sqrt(discriminant) - aside;
        right = right * sqrt(discriminant) + aside;
    } else {
        let depth = dot(point, shadow.normal);
        if depth <= shadow.offset || all(depths <= vec2(0.0)) {
            return vec2(0.0);
        }
        entry = clamp((depth - shadow.offset) / max(depth, 1e-20) * squared, min(right.y, left.y), max(right.y, left.y)) / max(squared, TINY);
        let at_light = vec2(perp_dot(shadow.ends.xy, shadow.ends.zw), depths.y - depths.x);
        right = select(right, at_light, depths.x < 0.0);
        left = select(left, -at_light, depths.y < 0.0);
    }
    if right.y <= 0.0 && left.y <= 0.0 {
        return vec2(0.0);
    }
    let projection_scale = sqrt(squared) * 0.5 / size;
    let start = select(0.0, area_left_of(quotient(left.x * projection_scale, left.y)), left.y > 0.0);
    var width = max(select(1.0, area_left_of(quotient(right.x * projection_scale, right.y)), right.y > 0.0) - start, 0.0);
    if shadow.height < light_height + size {
        width *= area_left_of((shadow.height / clamp(entry, 1e-20, 1.0) - light_height) * 0.5 / size);
    }
    return vec2(start, start + width);
}

// Intersects the ray from the pixel to the light with a circle. Returns the entry's t, from 0 to 1, and the
// discriminant, which is positive on a hit.
fn intersect_circle(circle: Shadow, point: vec2f) -> vec2f {
    let squared = dot(point, point);
    let side = perp_dot(circle.ends.xy, point);
    let discriminant = squared * circle.ends.z * circle.ends.z - side * side;
    return vec2(quotient(squared - dot(point, circle.ends.xy) - sqrt(max(discriminant, 0.0)), squared), discriminant);
}

fn area_left_of(diameters: f32) -> f32 {
    let radii = saturate(diameters + 0.5) * 2.0 - 1.0;
    let square = radii * radii;
    return radii * ((square * -15.0 - 19.0) * square + 162.0) / 256.0 + 0.5;
}
