// Rays against the exact shapes, by the formulas of geometry/primitive.

// Where a ray enters a shape and where it leaves. A crossing that it does not make is negative.
const NO_PASSAGE = vec2(-1.0);

// The distance to the first crossing ahead, or a number that is not positive.
fn cross_solid(index: u32, ray: Ray, culls: bool) -> f32 {
    let instance = &instances[index];
    let offset = ray.origin - (*instance).centre;
    let axis = (*instance).axis;
    let heights = vec2(dot(offset, axis), dot(ray.direction, axis));
    var passage = NO_PASSAGE;
    switch (*instance).form {
        case PLANE, DISK: {
            let way = quotient((*instance).limit - dot(ray.origin, axis), heights.y);
            let is_off = (*instance).form == DISK && square_of(offset + ray.direction * clamp(way, 0.0, ENDLESS)) > (*instance).square;
            return select(way, -1.0, is_off || way >= FAR * 0.5 || (culls && heights.y > 0.0));
        }
        case SPHERE, HEMISPHERE: {
            passage = cross_round(offset, ray.direction, (*instance).square);
            passage = select(passage, NO_PASSAGE, heights.x + heights.y * passage > vec2(0.0));
        }
        case CYLINDER: {
            let drift = ray.direction - axis * heights.y;
            passage = cross_round(offset - axis * heights.x, drift, (*instance).square);
        }
        case CONE: {
            passage = cross_cone(offset, ray.direction, axis, (*instance).square);
        }
        default: {
            passage = cross_box((*instance).to_object * offset, (*instance).to_object * ray.direction, axis);
        }
    }
    if (*instance).form == CYLINDER || (*instance).form == CONE {
        passage = select(NO_PASSAGE, passage, abs(heights.x + heights.y * passage) <= vec2((*instance).limit));
    }
    let leaves_first = passage.y > 0.0 && !(passage.x > 0.0 && passage.x <= passage.y);
    return select(passage.x, passage.y, leaves_first && !culls);
}

fn cross_round(offset: vec3f, direction: vec3f, radius_squared: f32) -> vec2f {
    let speed_squared = square_of(direction);
    let middle = quotient(-dot(offset, direction), speed_squared);
    let room = radius_squared - square_of(offset + direction * middle);
    if room <= 0.0 || speed_squared <= TINY {
        return NO_PASSAGE;
    }
    return middle + vec2(-1.0, 1.0) * sqrt(quotient(room, speed_squared));
}

fn cross_cone(from_apex: vec3f, direction: vec3f, axis: vec3f, slope_squared: f32) -> vec2f {
    let shift = -dot(from_apex, direction);
    let nearest = from_apex + direction * shift;
    let start = dot(nearest, axis);
    let climb = dot(direction, axis);
    let offset = nearest - axis * start;
    let drift = direction - axis * climb;
    let a = square_of(drift) - climb * climb * slope_squared;
    let b = dot(offset, drift) - start * climb * slope_squared;
    let c = square_of(offset) - start * start * slope_squared;
    let room = square_of(drift * start - offset * climb) * slope_squared - square_of(cross(offset, drift));
    let sum = -(b + sqrt(max(room, 0.0)) * sign_of(b));
    let roots = vec2(quotient(sum, a), quotient(c, sum));
    return select(NO_PASSAGE, select(roots.yx, roots, sum < 0.0) + shift, room > 0.0);
}

fn cross_box(origin: vec3f, direction: vec3f, extent: vec3f) -> vec2f {
    let pace = pace_of(direction);
    let entry = largest((-extent * sign(pace) - origin) * pace);
    let exit = -largest((origin - extent * sign(pace)) * pace);
    return select(NO_PASSAGE, vec2(entry, exit), entry <= exit);
}

// The floor keeps a ray that runs along a face from making 0 × ∞.
fn pace_of(direction: vec3f) -> vec3f {
    return 1.0 / select(direction, vec3(1e-20), abs(direction) < vec3(1e-20));
}

fn outward_normal(index: u32, point: vec3f) -> vec3f {
    let instance = &instances[index];
    let offset = point - (*instance).centre;
    let along = (*instance).axis * dot(offset, (*instance).axis);
    var outward = offset;
    switch (*instance).form {
        case PLANE, DISK: { outward = (*instance).axis; }
        case CYLINDER: { outward = offset - along; }
        case CONE: { outward = offset - along - along * (*instance).square; }
        case BOX: {
            let own = (*instance).to_object * offset;
            let nearest = longest_axis(abs(own) - (*instance).axis);
            outward = select(vec3(0.0), sign(own), vec3(0u, 1u, 2u) == vec3(nearest)) * (*instance).to_object;
        }
        default: {}
    }
    return unit_or(outward, vec3(0.0, 0.0, 1.0));
}

fn longest_axis(vector: vec3f) -> u32 {
    return select(select(2u, 1u, vector.y >= vector.z), 0u, vector.x >= largest(vector));
}
