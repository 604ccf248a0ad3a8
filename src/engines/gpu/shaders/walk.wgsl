// Visiting the leaves of an eight-wide tree that a ray meets, nearest first.

// Each entry is a node and a bit for each child that is still to visit. Testing those again on the way back keeps
// the stack as short as the trees are deep: that over the instances, and above it one in a mesh.
var<private> stack: array<vec2u, 2u * (MAX_DEPTH + 1u)>;

// The origin is moved both ways by more than a triangle's test can err, which makes every box larger.
struct Slabs {
    for_low: vec3f,
    for_high: vec3f,
    pace: vec3f,
}

fn slabs_of(ray: Ray) -> Slabs {
    let padding = largest(abs(ray.origin)) * 5e-7;
    return Slabs(ray.origin + padding, ray.origin - padding, pace_of(ray.direction));
}

// It is 0 once the stack is down to `bottom`.
fn next_leaf(height: ptr<function, u32>, bottom: u32, slabs: Slabs, reach: f32) -> u32 {
    while *height > bottom {
        steps++;
        let top = stack[*height - 1u];
        let lower = keys_of(top, 0u, slabs, reach);
        let upper = keys_of(top, 1u, slabs, reach);
        let met = select(vec4(1u, 2u, 4u, 8u), vec4(0u), lower == vec4(NOTHING))
            | select(vec4(16u, 32u, 64u, 128u), vec4(0u), upper == vec4(NOTHING));
        let keys = min(lower, upper);
        let nearest = min(min(keys.x, keys.y), min(keys.z, keys.w));
        let waiting = (met.x | met.y | met.z | met.w) & ~(1u << (nearest & 7u));
        stack[*height - 1u].y = waiting;
        *height -= u32(waiting == 0u);
        if nearest != NOTHING {
            let child = nodes[top.x].children[(nearest >> 2u) & 1u][nearest & 3u];
            if child >= LEAF {
                return child;
            }
            stack[*height] = vec2(child, 0xFFu);
            *height += 1u;
        }
    }
    return 0u;
}

// For four children: the bits of the distance to each that is met, ending in its slot.
fn keys_of(top: vec2u, part: u32, slabs: Slabs, reach: f32) -> vec4u {
    let planes = &nodes[top.x].planes;
    let x = mat2x4((*planes)[part] - slabs.for_low.x, (*planes)[part + 2u] - slabs.for_high.x) * slabs.pace.x;
    let y = mat2x4((*planes)[part + 4u] - slabs.for_low.y, (*planes)[part + 6u] - slabs.for_high.y) * slabs.pace.y;
    let z = mat2x4((*planes)[part + 8u] - slabs.for_low.z, (*planes)[part + 10u] - slabs.for_high.z) * slabs.pace.z;
    let entry = max(max(min(x[0], x[1]), min(y[0], y[1])), max(min(z[0], z[1]), vec4(0.0)));
    let exit = min(min(max(x[0], x[1]), max(y[0], y[1])), min(max(z[0], z[1]), vec4(reach)));
    let slots = vec4(0u, 1u, 2u, 3u) + 4u * part;
    let is_due = (((vec4(top.y) >> slots) & vec4(1u)) != vec4(0u)) & (nodes[top.x].children[part] != vec4(0u));
    return select(vec4(NOTHING), (bitcast<vec4u>(entry) & vec4(0x7FFFFFF8u)) | slots, is_due & (entry <= exit * 1.000002));
}

fn first_of(leaf: u32) -> u32 {
    return (leaf & ~LEAF) >> 3u;
}
