// A 3D scene as the ray tracer's shaders see it, measured from the eye.

struct Frame {
    right: vec3f,
    aperture: f32,
    up: vec3f,
    focus: f32,
    forward: vec3f,
    is_ortho: u32,
    ambient: vec3f,
    records: u32,
    centre: vec2f,
    pixel: vec2f,
    pixel_stream: u32,
    lens_stream: u32,
    max_depth: u32,
    lights: u32,
    // Rays for each light that has a size, or 0 without shadows.
    shadow_rays: u32,
    has_wireframe: u32,
    sample_width: f32,
    // The instances before this one are all tested, and the others through the tree.
    listed: u32,
    root: u32,
    // A pixel starts no more rays in this batch once it has taken this many steps.
    effort: u32,
    is_first_batch: u32,
}

struct Instance {
    centre: vec3f,
    form: u32,
    // Or a normal, or half a box's sides.
    axis: vec3f,
    // Of the radius, or of a cone's slope.
    square: f32,
    // Along the axis, or a plane's offset.
    limit: f32,
    root: u32,
    number: u32,
    is_culled: u32,
    to_object: mat3x3f,
    to_render: mat3x3f,
    material: Material,
    uv_projection: UvProjection,
    magnitude: f32,
    is_smooth: u32,
}

struct Material {
    diffuse: vec3f,
    reflection: f32,
    specular: vec3f,
    refraction: f32,
    emit: vec3f,
    ior: f32,
    maps: vec2u,
    ignores_vertex_colours: u32,
}

struct UvProjection {
    axes: mat3x3f,
    centre: vec3f,
    // Of a flat picture, or along a tube.
    side: f32,
    up: vec3f,
    at_centre: f32,
}

struct TextureBinding {
    transform: mat3x2f,
    wrap: vec2u,
    role: u32,
    scale: f32,
    first_level: u32,
    last_level: u32,
    is_crisp: u32,
}

struct PunctualLight {
    colour: vec3f,
    radius: f32,
    place: vec3f,
    is_sun: u32,
    toward_light: vec3f,
    edge_cosine: f32,
    // Zero where it does not fade.
    fading: vec2f,
    per_range: f32,
    // Zero without a cone.
    sharpness: f32,
    is_squared: u32,
    stream: u32,
}

// Each plane of eight boxes takes two vectors. A child is a node's number, a leaf, or 0 for none.
struct Node {
    planes: array<vec4f, 12>,
    children: array<vec4u, 2>,
}

struct Corner {
    position: vec3f,
    vertex: u32,
}

struct Vertex {
    normal: vec3f,
    u: f32,
    colour: vec3f,
    v: f32,
}

@group(1) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(1) var<storage> instances: array<Instance>;
@group(1) @binding(2) var<storage> maps: array<TextureBinding>;
@group(1) @binding(3) var<storage> lights: array<PunctualLight>;
@group(1) @binding(4) var<storage> nodes: array<Node>;
@group(1) @binding(5) var<storage> triangles: array<array<Corner, 3>>;
@group(1) @binding(6) var<storage> vertices: array<Vertex>;

struct Ray {
    origin: vec3f,
    direction: vec3f,
}

// What this pixel has done in this batch.
var<private> steps: u32;
var<private> rays: u32;
