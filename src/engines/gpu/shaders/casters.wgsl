// Point queries against shadow casters: occluders, and the outlines of sprites.

struct CasterRecord {
    // With an alpha of 0 it is not painted.
    paint: vec4f,
    low: vec2f,
    high: vec2f,
    edges: vec2u,
    kind: u32,
    solid: u32,
    height: f32,
}

@group(1) @binding(1) var<storage> casters_by_tile: array<u32>;
@group(1) @binding(2) var<storage> casters: array<CasterRecord>;
// The ends of each edge are ordered by y, so that outlines with a common edge get exactly the same crossings.
@group(1) @binding(3) var<storage> edges: array<vec4f>;

fn is_near(caster: CasterRecord, point: vec2f, margin: vec2f) -> bool {
    return all(point >= caster.low - margin) && all(point <= caster.high + margin);
}

// The even-odd rule.
fn is_inside(caster: CasterRecord, point: vec2f) -> bool {
    var inside = false;
    for (var index = caster.edges.x; index < caster.edges.y; index++) {
        let edge = edges[index];
        inside = inside != (edge.y <= point.y && point.y < edge.w && perp_dot(point - edge.xy, edge.zw - edge.xy) >= 0.0);
    }
    return inside;
}

// The distance is measured after scaling the stage by `scale`.
fn distance_to_edges(caster: CasterRecord, point: vec2f, scale: vec2f) -> f32 {
    var nearest = FAR;
    for (var index = caster.edges.x; index < caster.edges.y; index++) {
        let along = (edges[index].zw - edges[index].xy) * scale;
        let offset = (point - edges[index].xy) * scale;
        nearest = min(nearest, length(offset - along * saturate(dot(offset, along) / max(dot(along, along), 1e-30))));
    }
    return nearest;
}
