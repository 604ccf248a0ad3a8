// Where a point lies against occluders and the outlines of sprites.

const CIRCLE = 0u;
const OUTLINE = 1u;
const LINE = 2u;

struct Blocker {
    // With an alpha of 0 it is not painted.
    paint: vec4f,
    low: vec2f,
    high: vec2f,
    edges: vec2u,
    form: u32,
}

@group(1) @binding(1) var<storage> blockers_by_tile: array<u32>;
@group(1) @binding(2) var<storage> blockers: array<Blocker>;
// Each runs downward, so that two outlines that share one get the very same crossings.
@group(1) @binding(3) var<storage> edges: array<vec4f>;

fn is_near(blocker: Blocker, point: vec2f, margin: vec2f) -> bool {
    return all(point >= blocker.low - margin) && all(point <= blocker.high + margin);
}

fn is_inside(blocker: Blocker, point: vec2f) -> bool {
    var inside = false;
    for (var number = blocker.edges.x; number < blocker.edges.y; number++) {
        let edge = edges[number];
        inside = inside != (edge.y <= point.y && point.y < edge.w && perp_dot(point - edge.xy, edge.zw - edge.xy) >= 0.0);
    }
    return inside;
}

// After the stage is stretched by `scale`.
fn distance_to_edges(blocker: Blocker, point: vec2f, scale: vec2f) -> f32 {
    var nearest = FAR;
    for (var number = blocker.edges.x; number < blocker.edges.y; number++) {
        let way = (edges[number].zw - edges[number].xy) * scale;
        let offset = (point - edges[number].xy) * scale;
        nearest = min(nearest, length(offset - way * saturate(dot(offset, way) / max(dot(way, way), 1e-30))));
    }
    return nearest;
}
