// The geometry and material at a hit, and where new rays start from it, as in shading/surface_finder.rs and interaction.rs.

// Twice the CPU's, since division and roots are less exact here.
const CLEARANCE = 2.0 * RAY_OFFSET;

struct Surface {
    position: vec3f,
    face: vec3f,
    normal: vec3f,
    lit_normal: vec3f,
    bulge: vec3f,
    clearance: f32,
    material: Material,
}

fn surface_at(ray: Ray, hit: Hit) -> Surface {
    var surface: Surface;
    surface.position = ray.origin + ray.direction * hit.way;
    var material = instances[hit.instance].material;
    let is_mesh = instances[hit.instance].form == MESH;
    var point: MeshPoint;
    if is_mesh {
        point = mesh_point(ray, hit);
        material.diffuse *= select(point.colour, vec3(1.0), material.ignores_vertex_colours != 0u);
    } else {
        point.front = outward_normal(hit.instance, surface.position);
        point.normal = point.front;
        if material.maps.x < material.maps.y {
            point.chart = chart_of_solid(hit.instance, surface.position, point.front);
        }
    }
    surface.face = point.front * sign_of(-dot(point.front, ray.direction));
    let side = sign_of(dot(point.normal, surface.face));
    let width = frame.pixel.y * select(length(ray.origin) + hit.way, 1.0, frame.is_ortho != 0u);
    let slant = surface.face / min(dot(surface.face, ray.direction), -1e-6);
    var normal = point.normal;
    apply_maps(&material, &normal, point.chart, Spot(slant, ray.direction, width * frame.sample_width));
    if is_mesh && frame.has_wireframe != 0u {
        ink(&material, saturate(1.0 - edge_distance(point, Spot(slant, ray.direction, width))));
    }
    surface.normal = normal * side;
    surface.lit_normal = select(surface.normal, normal, is_mesh && material.refraction > 0.0);
    surface.bulge = point.bulge * max(side, 0.0);
    surface.material = material;
    surface.clearance = (instances[hit.instance].magnitude + largest(abs(ray.origin)) + largest(abs(surface.position))) * CLEARANCE;
    surface.position -= ray.direction * surface.clearance;
    return surface;
}

fn ink(material: ptr<function, Material>, share: f32) {
    let line = select(LIGHT_WIRE, DARK_WIRE, largest((*material).diffuse + (*material).emit) > MIDDLE_GREY);
    (*material).emit = mix((*material).emit, vec3(line), share);
    (*material).diffuse *= 1.0 - share;
    (*material).specular *= 1.0 - share;
    (*material).reflection *= 1.0 - share;
    (*material).refraction *= 1.0 - share;
}

fn leaving(surface: Surface, direction: vec3f) -> Ray {
    return Ray(off_surface(surface, dot(surface.face, direction) > 0.0), normalize(direction));
}

fn shadow_origin(surface: Surface, toward: vec3f) -> vec3f {
    let rise = dot(surface.face, toward);
    let is_lifted = dot(surface.normal, toward) > 0.0 && any(surface.bulge != vec3(0.0));
    return off_surface(surface, rise > 0.0 || is_lifted) + surface.bulge * (f32(is_lifted) * saturate(1.5 - 3.0 * rise));
}

fn off_surface(surface: Surface, is_near_side: bool) -> vec3f {
    return surface.position + surface.face * (surface.clearance * select(-2.0, 1.0, is_near_side));
}
