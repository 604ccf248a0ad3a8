//! A 2D light prepared for one frame: its emission in `f32`, and the shadows that it casts.

use super::context::StageContext;
use super::shadow::{EVERYWHERE, HalfPlanes, NOWHERE, Shadow, Silhouette};
use super::shadow_builder::ShadowBuilder;
use crate::budget::{Budget, Meter, Refusal};
use crate::limits;
use crate::math::{DMat2, DVec2, Mat2, Vec3};
use crate::scene::stage::{Emission, Footprint, Image, Light, ShadowCaster, box_around, boxes_meet};
use crate::settings::Pass;

/// A sun is a lamp so many diagonals of the view away. Its rays are then parallel to a seventh of a degree, and `f32`
/// still holds a thirtieth of a pixel.
const SUN_DISTANCE: f64 = 200.0;
/// An outline with so many edges is culled as a whole, and from afar shades as one silhouette.
const MANY_EDGES: usize = 7;

/// A light that may reach the view, in the stage's space. The viewer of the visibility pass is one too.
pub struct Source {
    light: Light,
    emission: Emission<f64>,
    /// A box around all that can stand between it and what it lights of the view.
    pub between: [DVec2; 2],
    is_viewer: bool,
}

/// It is in view space.
#[derive(Default)]
pub struct Light2d {
    pub position: DVec2,
    pub colour: Vec3,
    pub emission: Emission<f32>,
    /// The radius of the source; 0 for a point light.
    pub size: f32,
    /// Half-planes that bound its cone.
    pub cone_bounds: HalfPlanes,
    pub texture: Option<LightTexture>,
    /// A bit for each layer that it lights.
    pub layers: u64,
    /// Whether it gives 1 wherever it reaches.
    pub is_viewer: bool,
    /// The opaque solid that encloses it. It lights only that solid's pixels.
    pub enclosing_solid: Option<i32>,
    /// Up to `opaque` the opaque ones, nearest first, and then up to `roots` the tinted ones, solid by solid. The others
    /// are the parts of outlines.
    pub shadows: Vec<Shadow>,
    pub opaque: usize,
    pub roots: usize,
    parts: Vec<Shadow>,
    starts: Starts,
}

/// For the bits of a point, the shadow of an edge that starts there.
type Starts = foldhash::HashMap<[u32; 2], usize>;

pub struct LightTexture {
    pub image: Image,
    /// From offsets to the square from −½ to ½.
    pub axes: Mat2,
}

impl Source {
    /// Those that the frame's pass needs.
    pub fn all(StageContext { stage, view, pass, .. }: &StageContext<'_>) -> impl Iterator<Item = Self> {
        let (bounds @ [low, high], diagonal) = (view.bounds(), view.size.length());
        let lights = stage.lights.iter().filter(move |_| matches!(pass, Pass::Colour | Pass::Light)).map(
            move |light| {
                let lamp = light.as_lamp(low.midpoint(high), SUN_DISTANCE * diagonal);
                (lamp, lamp.emission(), false)
            },
        );
        // At no height, it looks over nothing.
        let viewer = stage.viewer.filter(|_| *pass == Pass::Visibility).map(|viewer| {
            let light = Light { height: 0.0, ignores: viewer.ignores, ..Light::at(viewer.position) };
            (light, Emission { range: viewer.range, ..light.emission() }, true)
        });
        lights.chain(viewer).filter_map(move |(light, emission, is_viewer)| {
            let position = DVec2::from(light.position);
            let lit = [low.max(position - emission.range), high.min(position + emission.range)];
            let [near, far] =
                box_around(lit.into_iter().chain([position - light.size, position + light.size]));
            // The shadow of something endless would be as long as the sun is far.
            let limit = if light.sun.is_some() { diagonal } else { f64::INFINITY };
            let between = [near.max(bounds[0] - limit), far.min(bounds[1] + limit)];
            lit[0].cmple(lit[1]).all().then_some(Self { light, emission, between, is_viewer })
        })
    }
}

impl Light2d {
    pub fn prepare(
        &mut self,
        source: &Source,
        casters: &[ShadowCaster],
        context: &StageContext<'_>,
        budget: &Budget,
    ) -> Result<(), Refusal> {
        let (Source { light, between, is_viewer, .. }, view) = (source, &context.view);
        let (position, turn) = (DVec2::from(light.position), view.from_stage.matrix2);
        let has_shadows = *is_viewer || (context.shadows && light.casts_shadows);
        let counts = |caster: &&ShadowCaster| {
            boxes_meet(caster.bounds, *between, 0.0)
                && caster.casts
                && caster.height > 0.0
                && !caster.is_on_any(light.ignores)
        };
        let near = Vec::from_iter(casters.iter().take_while(|_| has_shadows).filter(counts));
        let casters = near.into_iter();
        let encloses = |caster: &&ShadowCaster| {
            (*is_viewer || caster.tint == Vec3::ZERO)
                && caster.spares_solid
                && caster.height >= light.height
                && caster.contains(position)
        };
        let enclosing = casters.as_slice().iter().copied().rfind(encloses);
        let [low, high] = enclosing.map_or(view.bounds(), |caster| caster.solid_bounds);
        // Nothing lies beyond the far corner of the view, or of the enclosing solid.
        let range =
            source.emission.range.min((position - low).abs().max((position - high).abs()).length() + 1.0);

        let turned = Light { direction: (turn * DVec2::from(light.direction)).into(), ..*light };
        self.position = view.from_stage.transform_point2(position);
        self.colour = Vec3::from(light.colour) * light.intensity as f32;
        self.emission = Emission { range, ..turned.emission() }.as_f32();
        (self.size, self.layers, self.is_viewer) = (light.size as f32, light.layers, *is_viewer);
        self.texture = light.texture.map(|number| LightTexture {
            image: context.stage.light_textures[number].clone(),
            axes: turned.texture_axes().as_mat2(),
        });
        self.enclosing_solid = enclosing.map(|caster| caster.solid);
        self.bound_cone(&turned);
        let others =
            casters.filter(|caster| enclosing.is_none_or(|enclosing| enclosing.solid != caster.solid));
        self.cast_shadows(source, others, (range, turn), &mut Meter::new(budget, "the shadows"))
    }

    fn bound_cone(&mut self, light: &Light) {
        let axis = DVec2::from(light.direction).normalize_or_zero();
        let (sine, cosine) = libm::sincos(light.angle.to_radians());
        let side = |side: f64| {
            if light.angle <= 90.0 { (axis * sine + axis.perp() * (side * cosine), 0.0) } else { EVERYWHERE }
        };
        self.cone_bounds = HalfPlanes::new([side(1.0), side(-1.0), EVERYWHERE, EVERYWHERE], [NOWHERE; 4]);
    }

    /// Stops soon after there are more than a whole stage may have.
    fn cast_shadows<'a>(
        &mut self,
        Source { light, between, is_viewer, .. }: &Source,
        casters: impl Iterator<Item = &'a ShadowCaster>,
        (range, turn): (f64, DMat2),
        meter: &mut Meter,
    ) -> Result<(), Refusal> {
        let (position, limit_squared) =
            (DVec2::from(light.position), (range + light.size) * (range + light.size));
        let seen = |point: DVec2| turn * (point - position);
        let Self { shadows, parts, starts, .. } = self;
        shadows.clear();
        parts.clear();
        (self.opaque, self.roots) = (0, 0);
        for caster in casters {
            let gap = (caster.bounds[0] - position).max(position - caster.bounds[1]).max(DVec2::ZERO);
            if gap.length_squared() >= limit_squared {
                continue;
            }
            let builder = ShadowBuilder::new(
                light,
                caster,
                (range, turn),
                if *is_viewer { Vec3::ZERO } else { caster.tint },
            );
            let (edges, is_closed, is_oriented) = match &caster.footprint {
                Footprint::Edges { edges, is_closed, is_oriented } => (edges, *is_closed, *is_oriented),
                Footprint::Circle { centre, radius } => {
                    shadows.push(builder.of_circle(seen(*centre), *radius));
                    continue;
                }
            };
            let corners = edges.iter().map(|edge| seen(edge[0]));
            let outline =
                (is_closed && edges.len() >= MANY_EDGES).then(|| builder.of_outline(corners)).flatten();
            let (first, list) =
                (parts.len() as u32, if outline.is_some() { &mut *parts } else { &mut *shadows });
            for edge in edges
                .iter()
                .filter(|edge| !caster.is_boundary() || boxes_meet(box_around(**edge), *between, 0.0))
            {
                let ([from, to], before) = (edge.map(seen), list.len());
                list.extend(builder.of_edge(from, to));
                if !is_oriented {
                    list.extend(builder.of_edge(to, from));
                } else if caster.depth.is_finite() {
                    list.extend(builder.of_fade(to, from));
                }
                meter.add(size_of_val(&list[before..]))?;
                if list.len() > limits::STAGE_SHADOWS {
                    shadows.append(parts);
                    return Ok(());
                }
            }
            shadows.extend(outline.map(|outline| Shadow { parts: [first, parts.len() as u32], ..outline }));
        }
        add_corners(shadows, light.size as f32, starts);
        shadows.sort_unstable_by_key(|shadow| match shadow.tint == Vec3::ZERO {
            true => (0, shadow.distance.to_bits()),
            false => (1, shadow.solid as u32),
        });
        (self.opaque, self.roots) =
            (shadows.partition_point(|shadow| shadow.tint == Vec3::ZERO), shadows.len());
        self.shadows.append(&mut self.parts);
        Ok(())
    }

    /// All its shadows, with the parts of outlines among the opaque ones.
    pub fn opaque_first(&self) -> impl Iterator<Item = &Shadow> {
        self.shadows[self.roots..].iter().chain(&self.shadows[..self.roots])
    }

    pub fn bounds(&self) -> [DVec2; 2] {
        [self.position - f64::from(self.emission.range), self.position + f64::from(self.emission.range)]
    }
}

/// Adds a [corner](Silhouette::Corner) wherever one edge ends and the next starts. Without those, the pixels behind
/// every corner of a wall would each be tested, only to be found dark.
fn add_corners(shadows: &mut Vec<Shadow>, size: f32, starts: &mut Starts) {
    let ends = |shadow: &Shadow| match shadow.silhouette {
        Silhouette::Edge { from, to, offset, .. }
            if offset > size
                && shadow.spared != shadow.solid
                && !shadow.is_low
                && shadow.tint == Vec3::ZERO =>
        {
            Some([from, to].map(|end| end.to_array().map(f32::to_bits)))
        }
        _ => None,
    };
    starts.clear();
    starts.extend(shadows.iter().enumerate().filter_map(|(number, shadow)| Some((ends(shadow)?[0], number))));
    for number in 0..shadows.len() {
        let next = ends(&shadows[number]).and_then(|[_, end]| starts.get(&end));
        let corner = next.map(|&next| shadows[number].corner_with(&shadows[next]));
        shadows.extend(corner);
    }
}
