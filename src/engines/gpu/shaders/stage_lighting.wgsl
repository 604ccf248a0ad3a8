// The lighting pass. A workgroup first culls a light's shadows against its block of pixels, one shadow per thread.
// Each pixel then tests only those that remain.

struct LightRecord {
    colour: vec3f,
    height: f32,
    falloff: vec3f,
    size: f32,
    position: vec2f,
    axis: vec2f,
    shadows: vec2u,
    range: f32,
    cos_outer: f32,
    // Zero without a cone.
    sharpness: f32,
    enclosing_solid: u32,
}

@group(1) @binding(1) var<storage> lights_by_tile: array<u32>;
@group(1) @binding(2) var<storage> lights: array<LightRecord>;
@group(1) @binding(3) var<storage> shadows: array<Shadow>;
@group(1) @binding(4) var<storage> gbuffer: array<GBufferPixel>;
@group(1) @binding(5) var<storage, read_write> sums: array<vec4f>;

const SIDE = STAGE_BLOCK;
const BLOCK = SIDE * SIDE;

// One bit for each shadow of a batch: whether it overlaps the block.
var<workgroup> overlapping: array<atomic<u32>, BLOCK / 32u>;

@compute @workgroup_size(SIDE, SIDE)
fn main(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_index) thread: u32) {
    let corner = block.xy * SIDE + vec2(0u, band.first_row);
    let at = corner + vec2(thread % SIDE, thread / SIDE);
    let is_in_band = all(at < band.size);
    let index = select(0u, at.y * band.size.x + at.x, is_in_band);
    let texel = gbuffer[index];
    let normal = vec3f((vec3(texel.normal) << vec3(0u, 11u, 22u)) >> vec3(21u, 21u, 22u)) / NORMAL_STEPS;

    let extent = uniforms.pixel * (f32(SIDE - 1u) / 2.0 + 0.01);
    let centre = on_stage(band.corner + corner) + extent;
    let tile = tile_at(band.corner + corner);
    var total = uniforms.ambient;
    for (var slot = lights_by_tile[tile]; slot < lights_by_tile[tile + 1u]; slot++) {
        let light = lights[lights_by_tile[slot]];
        if length(max(abs(centre - light.position) - extent, vec2(0.0))) < light.range + uniforms.pixel.x {
            let point = on_stage(band.corner + at) - light.position;
            let is_reachable = light.enclosing_solid == NOTHING || light.enclosing_solid == texel.solid;
            let incident = light.colour * select(0.0, irradiance_of(light, vec3(point, select(texel.top, 0.0, texel.top >= ENDLESS)), normal), is_reachable);
            total += shadowed(incident, light, point, texel, thread, vec4(centre - light.position, extent + uniforms.pixel * 0.02));
        }
    }
    if is_in_band {
        var sum = shade(texel, normal, total);
        if uniforms.sample > 0u {
            sum += sums[index];
        }
        if uniforms.sample + 1u == band.samples {
            develop(index, sum);
        } else {
            sums[index] = sum;
        }
    }
    check_loops();
}

// The formula of scene/stage/emission.rs.
fn irradiance_of(light: LightRecord, place: vec3f, normal: vec3f) -> f32 {
    let point = place.xy;
    let to_light = vec3(-point, light.height - place.z);
    let light_distance = length(to_light);
    let n_dot_l = dot(normal, to_light);
    var irradiance = quotient(n_dot_l, light_distance * max(dot(light.falloff, vec3(1.0, light_distance, light_distance * light_distance)), 1.0));
    if light.sharpness > 0.0 {
        irradiance *= smoothstep(0.0, 1.0, (dot(point, light.axis) / max(length(point), 1e-20) - light.cos_outer) * light.sharpness);
    }
    return select(0.0, irradiance, n_dot_l > 0.0 && (to_light.z > 0.0 || place.z == 0.0) && dot(point, point) < light.range * light.range);
}

// Applies a light's shadows. It has barriers, so the whole workgroup must call it. `rect` is the block's centre and
// half extents.
fn shadowed(incident: vec3f, light: LightRecord, point: vec2f, texel: GBufferPixel, thread: u32, rect: vec4f) -> vec3f {
    var visible = incident;
    var tint = vec3(0.0);
    var tinting_solid = NOTHING;
    let z = min(texel.top, light.height);
    for (var first = light.shadows.x; first < light.shadows.y; first += BLOCK) {
        if first + thread < light.shadows.y && overlaps(shadows[first + thread].bounds, rect) {
            atomicOr(&overlapping[thread / 32u], 1u << (thread % 32u));
        }
        workgroupBarrier();
        for (var word = 0u; word < BLOCK / 32u && first + word * 32u < light.shadows.y; word++) {
            for (var bits = atomicLoad(&overlapping[word]); bits != 0u && largest(visible) > 0.0; bits &= bits - 1u) {
                var shadow = shadows[first + word * 32u + firstTrailingBit(bits)];
                shadow.height -= z;
                if largest(shadow.tint) > 0.0 && shadow.solid != tinting_solid {
                    visible *= mix(vec3(1.0), tint, take_union());
                    tint = shadow.tint;
                    tinting_solid = shadow.solid;
                }
                let hidden = interval_of(shadow, point, light.height - z, light.size);
                if hidden.y > hidden.x && shadow.solid != texel.solid {
                    add_interval(hidden);
                    visible *= f32(hidden.y - hidden.x < 1.0 || tinting_solid != NOTHING);
                }
            }
        }
        workgroupBarrier();
        if thread < BLOCK / 32u {
            atomicStore(&overlapping[thread], 0u);
        }
        workgroupBarrier();
    }
    return visible * mix(vec3(1.0), tint, take_union());
}

fn overlaps(bounds: mat3x4f, rect: vec4f) -> bool {
    return all(bounds * vec3(rect.xy, 1.0) + abs(bounds[0]) * rect.z + abs(bounds[1]) * rect.w >= vec4(0.0));
}

fn shade(texel: GBufferPixel, normal: vec3f, light: vec3f) -> vec4f {
    let albedo = unpack4x8unorm(texel.albedo);
    switch uniforms.pass_code {
        case NORMAL: { return vec4(normalize(normal), 1.0); }
        case MASK: { return vec4(vec3(f32(texel.solid != NOTHING)), 1.0); }
        default: {
            let colour = albedo.rgb * select(vec3(1.0), light, uniforms.pass_code == COLOUR) + unpack4x8unorm(texel.emissive).rgb;
            return vec4(min(colour, albedo.aaa), albedo.a);
        }
    }
}
