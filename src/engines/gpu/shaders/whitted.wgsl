// Each pixel's samples and their trees of rays. It can stop after any ray or any light, and go on in the next batch.

struct Branch {
    origin: vec3f,
    weight: f32,
    direction: vec3f,
    // Twice the depth spent, plus 1 inside glass.
    state: u32,
}

// A ray whose hit has had only some of the lights. Its weight is that of the local light.
struct Lighting {
    branch: Branch,
    sum: vec3f,
    // How many lights it has had, or 0 if there is no such ray.
    lights: u32,
}

struct Pixel {
    sum: vec4f,
    started: u32,
    waiting: u32,
    lighting: Lighting,
    branches: array<Branch, MOST_BRANCHES>,
}

@group(1) @binding(7) var<storage, read_write> pixels: array<Pixel>;

var<private> place: u32;
var<private> waiting: u32;
var<private> lighting: Lighting;

@compute @workgroup_size(WHITTED_BLOCK, WHITTED_BLOCK)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= band.size) {
        return;
    }
    place = id.y * band.size.x + id.x;
    var sum = vec4(0.0);
    var started = 0u;
    if frame.is_first_batch == 0u {
        sum = pixels[place].sum;
        started = pixels[place].started;
        waiting = pixels[place].waiting;
        lighting = pixels[place].lighting;
    }
    while is_unfinished(started) && steps < frame.effort {
        var branch: Branch;
        if lighting.lights > 0u {
            branch = lighting.branch;
        } else if waiting > 0u {
            waiting--;
            branch = pixels[place].branches[waiting];
        } else {
            branch = from_camera(Sample(band.corner + id.xy, started));
            started++;
        }
        sum += follow(branch, Sample(band.corner + id.xy, started - 1u));
    }
    pixels[place].sum = sum;
    pixels[place].started = started;
    pixels[place].waiting = waiting;
    pixels[place].lighting = lighting;
    if is_unfinished(started) {
        atomicAdd(&status.unfinished, 1u);
    } else {
        develop(place, sum);
    }
    atomicOr(&status.has_hits, u32(sum.a > 0.0));
    atomicAdd(&status.rays, rays);
    atomicAdd(&status.work, (steps + STEPS_IN_WORK - 1u) / STEPS_IN_WORK);
    check_loops();
}

fn is_unfinished(started: u32) -> bool {
    return lighting.lights > 0u || waiting > 0u || started < band.samples;
}

fn from_camera(sample: Sample) -> Branch {
    let within = select(in_square(sample, frame.pixel_stream), vec2(0.5), band.samples == 1u);
    let plane = mat2x3(frame.right, frame.up);
    let across = plane * ((vec2f(sample.pixel) + within - frame.centre) * frame.pixel * vec2(1.0, -1.0));
    if frame.is_ortho != 0u {
        return Branch(across, 1.0, frame.forward, 0u);
    }
    if frame.aperture == 0.0 || band.samples == 1u {
        return Branch(vec3(0.0), 1.0, normalize(across + frame.forward), 0u);
    }
    let origin = plane * (in_disk(sample, frame.lens_stream) * frame.aperture);
    return Branch(origin, 1.0, normalize((across + frame.forward) * frame.focus - origin), 0u);
}

// What a ray adds to its pixel's colour and count of hits. If the batch's effort is spent among its lights it adds
// nothing yet, and is followed again in the next batch.
fn follow(branch: Branch, sample: Sample) -> vec4f {
    steps++;
    let ray = Ray(branch.origin, branch.direction);
    let is_first = branch.state == 0u;
    let hit = trace(ray, FAR, select(BOUNCED, FROM_CAMERA, is_first));
    if hit.instance == NOTHING {
        return vec4(band.background * select(branch.weight, 0.0, is_first), 0.0);
    }
    let surface = surface_at(ray, hit);
    switch frame.records {
        case DEPTH: { return vec4(vec3(hit.way * dot(ray.direction, frame.forward)), 1.0); }
        case NORMAL: { return vec4(surface.normal, 1.0); }
        case MASK: { return vec4(1.0); }
        case ALBEDO: { return vec4(surface.material.diffuse, 1.0); }
        default: {}
    }
    if lighting.lights == 0u {
        lighting.branch = Branch(branch.origin, divide(branch, surface), branch.direction, branch.state);
        lighting.sum = surface.material.emit + surface.material.diffuse * frame.ambient;
    }
    while lighting.lights < frame.lights && lighting.branch.weight > 0.0 {
        steps++;
        lighting.sum += light_from(lights[lighting.lights], surface, ray.direction, sample);
        lighting.lights++;
        if steps >= frame.effort && lighting.lights < frame.lights {
            return vec4(0.0);
        }
    }
    lighting.lights = 0u;
    return vec4(saturate(lighting.sum) * max(lighting.branch.weight, 0.0), f32(is_first));
}

// Keeps the branches worth following, and returns the weight that is left for the local light.
fn divide(branch: Branch, surface: Surface) -> f32 {
    let has_budget = branch.state / 2u < frame.max_depth;
    let mirrored = branch.weight * surface.material.reflection;
    let passed = (branch.weight - mirrored) * surface.material.refraction;
    let reflects = has_budget && mirrored >= LEAST_THROUGHPUT;
    let refracts = has_budget && passed >= LEAST_THROUGHPUT;
    let normal = select(surface.face, surface.normal, dot(reflect(branch.direction, surface.normal), surface.face) > 0.0);
    let bounced = reflect(branch.direction, normal);
    if reflects {
        let ray = leaving(surface, bounced);
        pixels[place].branches[waiting + u32(refracts && mirrored < passed)] =
            Branch(ray.origin, mirrored, ray.direction, branch.state + 4u);
    }
    if refracts {
        let bent = refract(branch.direction, normal, select(1.0 / surface.material.ior, surface.material.ior, branch.state % 2u == 1u));
        let gets_through = any(bent != vec3(0.0));
        let ray = leaving(surface, select(bounced, bent, gets_through));
        pixels[place].branches[waiting + u32(reflects && mirrored >= passed)] =
            Branch(ray.origin, passed, ray.direction, (branch.state + 2u) ^ u32(gets_through));
    }
    waiting += u32(reflects) + u32(refracts);
    return branch.weight - mirrored - f32(refracts) * passed + f32(has_budget && !reflects) * mirrored;
}
