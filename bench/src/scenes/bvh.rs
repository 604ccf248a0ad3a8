//! The plain tracer's meshes: a binary BVH by the full surface area heuristic, near child first, and the
//! Möller-Trumbore triangle test.

use glam::Vec3;

pub struct Triangle {
    corner: Vec3,
    sides: [Vec3; 2],
    normals: [Vec3; 3],
}

impl Triangle {
    /// From each corner's position and normal.
    pub fn new([a, b, c]: [(Vec3, Vec3); 3]) -> Self {
        Self { corner: a.0, sides: [b.0 - a.0, c.0 - a.0], normals: [a.1, b.1, c.1] }
    }

    fn bounds(&self) -> Bounds {
        let [b, c] = self.sides.map(|side| self.corner + side);
        Bounds(self.corner.min(b).min(c), self.corner.max(b).max(c))
    }

    #[inline(always)]
    fn cross(&self, origin: Vec3, direction: Vec3) -> Option<(f32, [f32; 2])> {
        let (across, from_corner) = (direction.cross(self.sides[1]), origin - self.corner);
        let scale = self.sides[0].dot(across).recip();
        let u = from_corner.dot(across) * scale;
        if !(0.0..=1.0).contains(&u) {
            return None;
        }
        let other = from_corner.cross(self.sides[0]);
        let v = direction.dot(other) * scale;
        (v >= 0.0 && u + v <= 1.0).then(|| (self.sides[1].dot(other) * scale, [u, v]))
    }
}

#[derive(Clone, Copy, Default)]
pub struct TriangleHit {
    triangle: u32,
    weights: [f32; 2],
}

#[derive(Clone, Copy)]
struct Bounds(Vec3, Vec3);

impl Bounds {
    const EMPTY: Self = Self(Vec3::INFINITY, Vec3::NEG_INFINITY);

    fn with(self, triangle: &Triangle) -> Self {
        let other = triangle.bounds();
        Self(self.0.min(other.0), self.1.max(other.1))
    }

    fn area(&self) -> f32 {
        let size = self.1 - self.0;
        size.x * size.y + size.y * size.z + size.z * size.x
    }

    /// Where the ray enters, or infinity.
    #[inline(always)]
    fn entry(&self, origin: Vec3, inverse: Vec3, reach: f32) -> f32 {
        let (a, b) = ((self.0 - origin) * inverse, (self.1 - origin) * inverse);
        let (entry, exit) = (a.min(b).max_element(), a.max(b).min_element());
        if entry <= exit && exit > 0.0 && entry <= reach { entry } else { f32::INFINITY }
    }
}

/// A leaf of `count` triangles from `first`, or if `count` is 0 the parent of nodes `first` and `first + 1`.
#[derive(Clone, Copy)]
struct Node {
    bounds: Bounds,
    first: u32,
    count: u32,
}

pub struct Bvh {
    nodes: Vec<Node>,
    triangles: Vec<Triangle>,
}

impl Bvh {
    pub fn build(mut triangles: Vec<Triangle>) -> Self {
        let leaf = |triangles: &[Triangle], first: usize| Node {
            bounds: triangles.iter().fold(Bounds::EMPTY, Bounds::with),
            first: first as u32,
            count: triangles.len() as u32,
        };
        let (mut nodes, mut waiting) = (vec![leaf(&triangles, 0)], vec![0]);
        while let Some(number) = waiting.pop() {
            let Node { bounds, first, count } = nodes[number];
            let own = &mut triangles[first as usize..][..count as usize];
            if let Some(middle) = split(own, bounds) {
                nodes[number] = Node { bounds, first: nodes.len() as u32, count: 0 };
                waiting.extend([nodes.len(), nodes.len() + 1]);
                nodes.extend([
                    leaf(&own[..middle], first as usize),
                    leaf(&own[middle..], first as usize + middle),
                ]);
            }
        }
        Self { nodes, triangles }
    }

    pub fn cross(
        &self,
        origin: Vec3,
        direction: Vec3,
        mut reach: f32,
        any: bool,
    ) -> Option<(f32, TriangleHit)> {
        let inverse = direction.recip();
        if self.nodes[0].bounds.entry(origin, inverse, reach).is_infinite() {
            return None;
        }
        let (mut stack, mut height) = ([(0u32, 0.0f32); 40], 0);
        let (mut node, mut nearest) = (&self.nodes[0], None);
        loop {
            if node.count == 0 {
                let entry =
                    |child: u32| (child, self.nodes[child as usize].bounds.entry(origin, inverse, reach));
                let (a, b) = (entry(node.first), entry(node.first + 1));
                let (near, far) = if a.1 <= b.1 { (a, b) } else { (b, a) };
                if near.1.is_finite() {
                    stack[height] = far;
                    height += usize::from(far.1.is_finite());
                    node = &self.nodes[near.0 as usize];
                    continue;
                }
            }
            for triangle in node.first..node.first + node.count {
                let crossing = self.triangles[triangle as usize].cross(origin, direction);
                if let Some((distance, weights)) =
                    crossing.filter(|&(distance, _)| distance > 0.0 && distance <= reach)
                {
                    (reach, nearest) = (distance, Some((distance, TriangleHit { triangle, weights })));
                    if any {
                        return nearest;
                    }
                }
            }
            let Some(next) = stack[..height].iter().rposition(|&(_, entry)| entry <= reach) else {
                return nearest;
            };
            (node, height) = (&self.nodes[stack[next].0 as usize], next);
        }
    }

    pub fn normals(&self, hit: TriangleHit) -> (Vec3, Vec3) {
        let (Triangle { sides, normals: [a, b, c], .. }, [u, v]) =
            (&self.triangles[hit.triangle as usize], hit.weights);
        (sides[0].cross(sides[1]).normalize(), (a * (1.0 - u - v) + b * u + c * v).normalize())
    }
}

/// Sorts along the best axis and says where to split, unless a leaf is cheaper.
fn split(triangles: &mut [Triangle], bounds: Bounds) -> Option<usize> {
    let sort = |triangles: &mut [Triangle], axis: usize| {
        let centre = |triangle: &Triangle| triangle.bounds().0[axis] + triangle.bounds().1[axis];
        triangles.sort_by(|a, b| centre(a).total_cmp(&centre(b)));
    };
    let grow = |bounds: &mut Bounds, triangle: &Triangle| {
        *bounds = bounds.with(triangle);
        Some(bounds.area())
    };
    let count = triangles.len();
    let (mut best, mut lowest) = (None, bounds.area() * (count as f32 - 1.0));
    for axis in 0..3 {
        sort(triangles, axis);
        let left: Vec<f32> = triangles.iter().scan(Bounds::EMPTY, grow).collect();
        let right: Vec<f32> = triangles.iter().rev().scan(Bounds::EMPTY, grow).collect();
        for middle in 1..count {
            let cost = left[middle - 1] * middle as f32 + right[count - middle - 1] * (count - middle) as f32;
            if cost < lowest {
                (best, lowest) = (Some((axis, middle)), cost);
            }
        }
    }
    let (axis, middle) = best?;
    sort(triangles, axis);
    Some(middle)
}
