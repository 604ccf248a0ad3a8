// Lighting the colour and normal buffers. A block's pixels first share out the work of finding the shadows that
// cross it, and then each tests only those.

struct Torch {
    colour: vec3f,
    height: f32,
    falloff: vec3f,
    size: f32,
    position: vec2f,
    axis: vec2f,
    shadows: vec2u,
    reach: f32,
    edge_cosine: f32,
    // Zero without a cone.
    sharpness: f32,
    captor: u32,
}

@group(1) @binding(1) var<storage> torches_by_tile: array<u32>;
@group(1) @binding(2) var<storage> torches: array<Torch>;
@group(1) @binding(3) var<storage> shadows: array<Shadow>;
@group(1) @binding(4) var<storage> grounds: array<Ground>;
@group(1) @binding(5) var<storage, read_write> sums: array<vec4f>;

const SIDE = 16u;
const BLOCK = SIDE * SIDE;

// A bit for each of as many shadows as the block has pixels.
var<workgroup> crossing: array<atomic<u32>, BLOCK / 32u>;

@compute @workgroup_size(SIDE, SIDE)
fn main(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_index) mine: u32) {
    let corner = block.xy * SIDE + vec2(0u, band.first_row);
    let at = corner + vec2(mine % SIDE, mine / SIDE);
    let is_in_band = all(at < band.size);
    let place = select(0u, at.y * band.size.x + at.x, is_in_band);
    let ground = grounds[place];
    let normal = vec3f((vec3(ground.normal) << vec3(0u, 11u, 22u)) >> vec3(21u, 21u, 22u)) / NORMAL_STEPS;

    let extent = sheet.pixel * (f32(SIDE - 1u) / 2.0 + 0.01);
    let centre = on_stage(band.corner + corner) + extent;
    let tile = tile_at(band.corner + corner);
    var light = sheet.ambient;
    for (var listed = torches_by_tile[tile]; listed < torches_by_tile[tile + 1u]; listed++) {
        let torch = torches[torches_by_tile[listed]];
        if length(max(abs(centre - torch.position) - extent, vec2(0.0))) < torch.reach + sheet.pixel.x {
            let point = on_stage(band.corner + at) - torch.position;
            let is_free = torch.captor == NOTHING || torch.captor == ground.owner;
            let arriving = torch.colour * select(0.0, strength_of(torch, point, normal), is_free);
            light += shaded(arriving, torch, point, ground.owner, mine, vec4(centre - torch.position, extent + sheet.pixel * 0.02));
        }
    }
    if is_in_band {
        var sum = value_of(ground, normal, light);
        if sheet.sample > 0u {
            sum += sums[place];
        }
        if sheet.sample + 1u == band.samples {
            develop(place, sum);
        } else {
            sums[place] = sum;
        }
    }
    check_loops();
}

fn strength_of(torch: Torch, point: vec2f, normal: vec3f) -> f32 {
    let to_light = vec3(-point, torch.height);
    let way = length(to_light);
    let facing = dot(normal, to_light);
    var strength = facing / (way * max(dot(torch.falloff, vec3(1.0, way, way * way)), 1.0));
    if torch.sharpness > 0.0 {
        strength *= smoothstep(0.0, 1.0, (dot(point, torch.axis) / max(length(point), 1e-20) - torch.edge_cosine) * torch.sharpness);
    }
    return select(0.0, strength, facing > 0.0 && dot(point, point) < torch.reach * torch.reach);
}

// All of a block's pixels call this together. `window` is its centre and half its sides.
fn shaded(arriving: vec3f, torch: Torch, point: vec2f, owner: u32, mine: u32, window: vec4f) -> vec3f {
    var light = arriving;
    var tint = vec3(0.0);
    var caster = NOTHING;
    for (var first = torch.shadows.x; first < torch.shadows.y; first += BLOCK) {
        if first + mine < torch.shadows.y && crosses(shadows[first + mine].fence, window) {
            atomicOr(&crossing[mine / 32u], 1u << (mine % 32u));
        }
        workgroupBarrier();
        for (var word = 0u; word < BLOCK / 32u && first + word * 32u < torch.shadows.y; word++) {
            for (var bits = atomicLoad(&crossing[word]); bits != 0u && largest(light) > 0.0; bits &= bits - 1u) {
                let shadow = shadows[first + word * 32u + firstTrailingBit(bits)];
                if largest(shadow.tint) > 0.0 && shadow.owner != caster {
                    light *= mix(vec3(1.0), tint, take_bands());
                    tint = shadow.tint;
                    caster = shadow.owner;
                }
                let hidden = band_of(shadow, point, torch.height, torch.size);
                if hidden.y > hidden.x && shadow.owner != owner {
                    add_band(hidden);
                    light *= f32(hidden.y - hidden.x < 1.0 || caster != NOTHING);
                }
            }
        }
        workgroupBarrier();
        if mine < BLOCK / 32u {
            atomicStore(&crossing[mine], 0u);
        }
        workgroupBarrier();
    }
    return light * mix(vec3(1.0), tint, take_bands());
}

fn crosses(fence: mat3x4f, window: vec4f) -> bool {
    return all(fence * vec3(window.xy, 1.0) + abs(fence[0]) * window.z + abs(fence[1]) * window.w >= vec4(0.0));
}

fn value_of(ground: Ground, normal: vec3f, light: vec3f) -> vec4f {
    let albedo = unpack4x8unorm(ground.albedo);
    switch sheet.records {
        case NORMAL: { return vec4(normalize(normal), 1.0); }
        case MASK: { return vec4(vec3(f32(ground.owner != NOTHING)), 1.0); }
        default: {
            let colour = albedo.rgb * select(vec3(1.0), light, sheet.records == COLOUR) + unpack4x8unorm(ground.glow).rgb;
            return vec4(min(colour, albedo.aaa), albedo.a);
        }
    }
}
