// Rays against the whole world.

const FROM_CAMERA = 0u;
const BOUNCED = 1u;
const SHADOW = 2u;

struct Hit {
    way: f32,
    instance: u32,
    triangle: u32,
    // The share of a shadow ray that gets through.
    light: f32,
}

fn trace(ray: Ray, reach: f32, purpose: u32) -> Hit {
    rays++;
    var hit = Hit(reach, NOTHING, 0u, 1.0);
    let slabs = slabs_of(ray);
    var height = u32(frame.root != NOTHING);
    stack[0] = vec2(frame.root, 0xFFu);
    for (var turn = 0u; hit.light > 0.0; turn++) {
        steps++;
        var index = turn;
        if turn >= frame.listed {
            let leaf = next_leaf(&height, 0u, slabs, hit.way);
            if leaf == 0u {
                break;
            }
            index = frame.listed + first_of(leaf);
        }
        let culls = purpose == FROM_CAMERA && instances[index].is_culled != 0u;
        var found = Hit(0.0, index, 0u, 1.0);
        if instances[index].form == MESH {
            found = cross_mesh(index, ray, hit.way, culls, purpose == SHADOW, height);
        } else {
            found.way = cross_solid(index, ray, culls);
        }
        if !(found.way > 0.0 && found.way <= hit.way) {
            continue;
        }
        if purpose == SHADOW {
            hit.light *= instances[index].material.refraction;
        } else if found.way < hit.way || hit.instance == NOTHING || instances[index].number > instances[hit.instance].number {
            hit = found;
        }
    }
    return hit;
}

fn ray_in_mesh(index: u32, ray: Ray) -> Ray {
    return Ray(instances[index].to_object * (ray.origin - instances[index].centre), instances[index].to_object * ray.direction);
}

// The watertight test of visibility/mesh/triangles.rs.
fn cross_mesh(index: u32, in_layout: Ray, reach: f32, culls: bool, takes_any: bool, bottom: u32) -> Hit {
    let ray = ray_in_mesh(index, in_layout);
    let slabs = slabs_of(ray);
    let main = longest_axis(abs(ray.direction));
    let along = turned(ray.direction, main);
    let shear = vec3(along.xy, 1.0) / along.z;
    var hit = Hit(reach, index, NOTHING, 1.0);
    var height = bottom + 1u;
    stack[bottom] = vec2(instances[index].root, 0xFFu);
    while !(takes_any && hit.triangle != NOTHING) {
        let leaf = next_leaf(&height, bottom, slabs, hit.way);
        if leaf == 0u {
            break;
        }
        for (var triangle = first_of(leaf); triangle <= first_of(leaf) + (leaf & 7u); triangle++) {
            steps++;
            let a = sheared(triangles[triangle][0].position - ray.origin, main, shear);
            let b = sheared(triangles[triangle][1].position - ray.origin, main, shear);
            let c = sheared(triangles[triangle][2].position - ray.origin, main, shear);
            let weights = vec3(side_of(c.xy, b.xy), side_of(a.xy, c.xy), side_of(b.xy, a.xy));
            let sum = weights.x + weights.y + weights.z;
            let way = quotient(dot(weights, vec3(a.z, b.z, c.z)) * shear.z, sum);
            let is_inside = (all(weights >= vec3(0.0)) || all(weights <= vec3(0.0))) && sum != 0.0;
            if is_inside && way > 0.0 && way <= hit.way && !(culls && sum * shear.z < 0.0) {
                hit = Hit(way, index, triangle, 1.0);
            }
        }
    }
    hit.way = select(hit.way, -1.0, hit.triangle == NOTHING);
    return hit;
}

fn turned(vector: vec3f, main: u32) -> vec3f {
    return select(select(vector, vector.zxy, main == 1u), vector.yzx, main == 0u);
}

fn sheared(offset: vec3f, main: u32, shear: vec3f) -> vec3f {
    let point = turned(offset, main);
    return vec3(point.xy - shear.xy * point.z, point.z);
}

// A fused multiply-add is not symmetric, so two triangles take their shared edge in one order.
fn side_of(p: vec2f, q: vec2f) -> f32 {
    let is_in_order = p.x < q.x || (p.x == q.x && p.y < q.y);
    let ends = select(vec4(q, p), vec4(p, q), is_in_order);
    return (ends.x * ends.w - ends.y * ends.z) * select(-1.0, 1.0, is_in_order);
}
