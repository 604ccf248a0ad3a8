// The light of lights on a classic material, as in shading/lights/direct.rs.

fn light_from(punctual: PunctualLight, surface: Surface, direction: vec3f, sample: Sample) -> vec3f {
    let to_light = seen_from(punctual, surface.position);
    let toward = unit_or(to_light, surface.face);
    let answer = surface.material.diffuse * max(dot(surface.lit_normal, toward), 0.0)
        + surface.material.specular * highlight(surface.lit_normal, toward - direction);
    let added = answer * punctual.colour * strength_of(punctual, toward, square_of(to_light));
    if added.r + added.g + added.b <= NEGLIGIBLE {
        return vec3(0.0);
    }
    return added * share_seen(punctual, shadow_origin(surface, toward), sample);
}

fn seen_from(punctual: PunctualLight, point: vec3f) -> vec3f {
    return select(punctual.place - point, punctual.place, punctual.is_sun != 0u);
}

fn strength_of(punctual: PunctualLight, toward: vec3f, distance_squared: f32) -> f32 {
    let of_range = min(distance_squared * punctual.per_range, 1.0);
    let inside = saturate((dot(toward, punctual.toward_light) - punctual.edge_cosine) * punctual.sharpness);
    let of_cone = inside * inside * select(3.0 - 2.0 * inside, 1.0, punctual.is_squared != 0u);
    return select(1.0, quotient(punctual.fading.x, distance_squared + punctual.fading.y), punctual.fading.x > 0.0)
        * (1.0 - of_range * of_range)
        * select(1.0, of_cone, punctual.sharpness > 0.0);
}

fn highlight(normal: vec3f, halfway: vec3f) -> f32 {
    let cosine = dot(normal, unit_or(halfway, vec3(0.0)));
    return select(0.0, pow(max(cosine, 0.5), 50.0), cosine > 0.5);
}

fn share_seen(punctual: PunctualLight, origin: vec3f, sample: Sample) -> f32 {
    let count = select(min(frame.shadow_rays, 1u), frame.shadow_rays, punctual.radius > 0.0);
    let to_centre = seen_from(punctual, origin);
    let disk = tangents(unit_or(to_centre, vec3(1.0, 0.0, 0.0))) * punctual.radius;
    var sum = 0.0;
    for (var part = 0u; part < count; part++) {
        var to_light = to_centre;
        if punctual.radius > 0.0 {
            to_light += disk * in_disk(Sample(sample.pixel, sample.index * count + part), punctual.stream);
        }
        let reach = select(length(to_light) * SHADOW_REACH, FAR, punctual.is_sun != 0u);
        sum += trace(Ray(origin, unit_or(to_light, vec3(1.0, 0.0, 0.0))), reach, SHADOW).light;
    }
    return select(1.0, sum / f32(max(count, 1u)), count > 0u);
}

// Duff et al., "Building an Orthonormal Basis, Revisited", 2017.
fn tangents(normal: vec3f) -> mat2x3f {
    let side = sign_of(normal.z);
    let a = -1.0 / (side + normal.z);
    let b = normal.x * normal.y * a;
    return mat2x3(
        vec3(1.0 + side * normal.x * normal.x * a, side * b, -side * normal.x),
        vec3(b, side + normal.y * normal.y * a, -normal.y),
    );
}
