// Where a hit lies on its material's textures, and what they do to it.

// Each coordinate is its gradient along the surface, and then its value.
struct Chart {
    u: vec4f,
    v: vec4f,
}

// How a pixel's cone of rays meets a surface.
struct Spot {
    slant: vec3f,
    direction: vec3f,
    width: f32,
}

fn change(spot: Spot, gradient: vec3f) -> vec3f {
    // At a pole the gradient has no limit, and its fourth power must not overflow.
    return clamp((gradient - spot.slant * dot(gradient, spot.direction)) * spot.width, vec3(-1e4), vec3(1e4));
}

fn extent_squared(spot: Spot, gradient: vec3f) -> f32 {
    return square_of(change(spot, gradient));
}

fn chart_of_solid(index: u32, point: vec3f, outward: vec3f) -> Chart {
    let uv_projection = instances[index].uv_projection;
    let axes = uv_projection.axes;
    let offset = point - uv_projection.centre;
    let own = offset * axes;
    let width = max(length(own.xy), 1e-15);
    let around = (axes[1] * own.x - axes[0] * own.y) / (width * width * TAU);
    let longitude = vec4(around, atan2(own.x, select(-own.y, 1.0, all(own.xy == vec2(0.0)))) / TAU + 0.5);
    switch instances[index].form {
        case PLANE, DISK: {
            let centre = uv_projection.at_centre;
            return Chart(along(offset, axes[0] / uv_projection.side, centre), along(offset, -axes[1] / uv_projection.side, centre));
        }
        case CYLINDER, CONE: {
            return Chart(longitude, along(offset, -axes[2] / uv_projection.side, 0.5));
        }
        case BOX: {
            let lid_right = select(axes[2], axes[0], abs(dot(axes[0], uv_projection.up)) < 0.5);
            let across = select(cross(uv_projection.up, outward), lid_right, abs(dot(outward, uv_projection.up)) > 0.5);
            let down = cross(across, outward);
            let sides = instances[index].axis * 2.0 * mat2x3(abs(across * axes), abs(down * axes));
            return Chart(along(offset, across / sides.x, 0.5), along(offset, down / sides.y, 0.5));
        }
        default: {
            let gradient = (offset * (own.z / max(square_of(offset), TINY)) - axes[2]) / width;
            return Chart(longitude, vec4(gradient, atan2(width, own.z)) * (2.0 / TAU));
        }
    }
}

fn along(offset: vec3f, gradient: vec3f, at_centre: f32) -> vec4f {
    return vec4(gradient, dot(offset, gradient) + at_centre);
}

// The normal is that of the surface's front.
fn apply_maps(material: ptr<function, Material>, normal: ptr<function, vec3f>, own: Chart, spot: Spot) {
    for (var number = (*material).maps.x; number < (*material).maps.y; number++) {
        let map = maps[number];
        let rows = mat3x4(own.u, own.v, vec4(0.0, 0.0, 0.0, 1.0)) * transpose(map.transform);
        let chart = Chart(rows[0], rows[1]);
        let colour = filtered(map, chart, spot);
        switch map.role {
            case DIFFUSE_MAP: { (*material).diffuse *= colour; }
            case EMIT_MAP: { (*material).emit *= colour; }
            case SPECULAR_MAP: { (*material).specular *= colour; }
            case NORMAL_MAP: {
                let sideways = unit_or(cross(*normal, chart.v.xyz), vec3(0.0));
                let axes = mat3x3(sideways * sign_of(dot(sideways, chart.u.xyz)), cross(*normal, sideways), *normal);
                *normal = unit_or(axes * ((colour * 2.0 - 1.0) * vec3(map.scale, map.scale, 1.0)), *normal);
            }
            default: {}
        }
    }
}

// A long footprint is read as a row of squares, as in `texture_footprint.rs`.
fn filtered(map: TextureBinding, chart: Chart, spot: Spot) -> vec3f {
    let size = vec2f(levels[map.first_level].size);
    let across = change(spot, chart.u.xyz) * size.x;
    let down = change(spot, chart.v.xyz) * size.y;
    let extents = vec2(square_of(across), square_of(down));
    let length_squared = max(max(extents.x, extents.y), 1.0);
    let skew = dot(across, down);
    let narrowness = sqrt(max(extents.x * extents.y - skew * skew, 0.0)) / length_squared;
    let share = max(clamp(narrowness * (narrowness * 2.0 + 1.0), 1.0 / MOST_TAPS, 1.0), inverseSqrt(length_squared));
    let level = clamp(log2(length_squared * share * share) * 0.5, 0.0, f32(map.last_level - map.first_level));
    let axis = select(vec2(skew, extents.y), vec2(extents.x, skew), extents.x > extents.y);
    let span = axis * (1.0 - share) * inverseSqrt(length_squared) / size;
    let count = min(ceil(1.0 / share), MOST_TAPS);
    var sum = vec3(0.0);
    for (var tap = 0.0; tap < count; tap += 1.0) {
        let point = vec2(chart.u.w, chart.v.w) + span * (tap / max(count - 1.0, 1.0) - 0.5);
        sum += trilinear(map, point, level, map.is_crisp != 0u && length_squared == 1.0);
    }
    return sum / count;
}

fn trilinear(map: TextureBinding, point: vec2f, level: f32, is_nearest: bool) -> vec3f {
    let size = vec2f(levels[map.first_level].size);
    var uv = select(point, abs(point - floor(point * 0.5 + 0.5) * 2.0), map.wrap == vec2(MIRRORED));
    uv = saturate(select(uv, fract(uv), map.wrap == vec2(REPEATED)));
    if is_nearest {
        uv = (min(floor(uv * size), size - 1.0) + 0.5) / size;
    }
    let finer = map.first_level + u32(level);
    return mix(bilinear(levels[finer], uv), bilinear(levels[min(finer + 1u, map.last_level)], uv), fract(level)).rgb;
}
