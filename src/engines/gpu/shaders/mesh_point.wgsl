// What a triangle's corners come to where a ray meets it, as in shading/mesh_point.rs.

struct MeshPoint {
    front: vec3f,
    normal: vec3f,
    bulge: vec3f,
    colour: vec3f,
    chart: Chart,
    weights: vec3f,
    // Of the second and the third weight.
    gradients: mat2x3f,
}

fn mesh_point(in_layout: Ray, hit: Hit) -> MeshPoint {
    let ray = ray_in_mesh(hit.instance, in_layout);
    let to_object = instances[hit.instance].to_object;
    let corners = triangles[hit.triangle];
    let a = vertices[corners[0].vertex];
    let b = vertices[corners[1].vertex];
    let c = vertices[corners[2].vertex];
    let sides = mat2x3(corners[1].position - corners[0].position, corners[2].position - corners[0].position);
    let spanned = cross(sides[0], sides[1]);
    let swept = cross(ray.origin - corners[0].position, ray.direction);
    let facing = dot(spanned, ray.direction);
    let second = saturate(quotient(-dot(sides[1], swept), facing));
    let shares = vec2(second, min(saturate(quotient(dot(sides[0], swept), facing)), 1.0 - second));

    var point: MeshPoint;
    point.weights = vec3(1.0 - shares.x - shares.y, shares);
    point.front = unit_or(spanned * to_object, vec3(0.0, 0.0, 1.0));
    point.normal = point.front;
    if instances[hit.instance].is_smooth != 0u {
        let normals = mat3x3(a.normal, b.normal, c.normal);
        point.normal = unit_or(normals * point.weights * to_object, point.front);
        let offset = sides * shares;
        let rises = vec3(dot(-offset, a.normal), dot(sides[0] - offset, b.normal), dot(sides[1] - offset, c.normal));
        let is_curved = any(a.normal != b.normal) || any(a.normal != c.normal);
        point.bulge = instances[hit.instance].to_render * (normals * (max(rises, vec3(0.0)) * point.weights)) * f32(is_curved);
    }
    point.colour = a.colour + mat2x3(b.colour - a.colour, c.colour - a.colour) * shares;
    point.colour = select(point.colour * 12.92, pow(max(point.colour, vec3(0.003)), vec3(1.0 / 2.4)) * 1.055 - 0.055, point.colour > vec3(0.0031308));

    let scaled = spanned / max(largest(abs(spanned)), TINY);
    let across = scaled / max(dot(scaled, spanned), TINY);
    point.gradients = mat2x3(cross(sides[1], across) * to_object, cross(across, sides[0]) * to_object);
    let of_u = vec2(b.u, c.u) - a.u;
    let of_v = vec2(b.v, c.v) - a.v;
    point.chart = Chart(vec4(point.gradients * of_u, a.u + dot(of_u, shares)), vec4(point.gradients * of_v, a.v + dot(of_v, shares)));
    return point;
}

// In widths of the spot.
fn edge_distance(point: MeshPoint, spot: Spot) -> f32 {
    let second = point.gradients[0];
    let third = point.gradients[1];
    let extents = vec3(extent_squared(spot, second + third), extent_squared(spot, second), extent_squared(spot, third));
    return sqrt(-largest(-point.weights * point.weights / max(extents, vec3(TINY))));
}
