//! Where lights and the things of a stage are in the frame, to mark them and to pick them.

use super::state::Viewer;
use crate::budget::Budget;
use crate::math::{DVec2, DVec3, Vec3, distance_to_edge};
use crate::scene::stage::{Obstacle, ShadowCaster, Stage};
use crate::scene::{LightKind, Pose, Scene, Thing, Time};

/// In logical pixels: how near the pointer must be to a light's mark, and how far that stays from the frame's edge.
const REACH: f64 = 14.0;
/// A click passes through a sprite that covers more of the stage than this, such as its floor.
const LARGEST_PICKED: f64 = 0.25;

pub struct LightMark {
    pub pixel: DVec2,
    pub colour: Vec3,
    /// The way that it shines, if it has one.
    pub direction: Option<DVec2>,
    pub origin: Option<usize>,
}

impl Viewer {
    pub(super) fn shows_marks(&self) -> bool {
        self.shows_lights || !self.controls.selection.0.is_empty()
    }

    /// A light that is out of view is marked at the frame's edge.
    pub(super) fn light_marks(&self) -> Vec<LightMark> {
        let size = DVec2::new(self.size.0.into(), self.size.1.into());
        let room = (size / 2.0 - REACH * self.scale).max(DVec2::ONE);
        let mut marks = self
            .scene_now()
            .and_then(|scene| self.marks_on_stage(&scene).or_else(|| self.marks_in_world(&scene)))
            .unwrap_or_default();
        for LightMark { pixel, .. } in &mut marks {
            let offset = *pixel - size / 2.0;
            *pixel = size / 2.0 + offset / (offset.abs() / room).max_element().max(1.0);
        }
        marks
    }

    fn marks_in_world(&self, scene: &Scene) -> Option<Vec<LightMark>> {
        let (resolved, graph) = (self.resolved().ok()?, &scene.world.graph);
        let (pose, camera, axes) =
            (Pose::new(graph, &resolved.when), resolved.camera.calibrated(self.size), resolved.camera.axes());
        let across = |vector: DVec3| {
            DVec2::new(vector.dot(axes.x_axis), -vector.dot(axes.y_axis)).normalize_or(DVec2::Y)
        };
        let marks = graph.lights.values().filter_map(|light| {
            let transform = pose.transform_of(graph, light.node)?;
            let way = transform.transform_vector3(light.direction);
            let far_off = |way: DVec3| across(way) * 1e9;
            let pixel = match light.kind {
                LightKind::Sun => far_off(-way),
                _ => camera
                    .project(transform.translation.into())
                    .map_or(far_off(transform.translation - resolved.camera.eye), DVec2::from),
            };
            let id = graph.ancestors(light.node).map(|node| graph.nodes[node].id).find(|&id| id != 0);
            let direction = (light.kind != LightKind::Point).then(|| across(way));
            Some(LightMark { pixel, colour: light.colour, direction, origin: id.map(|id| id as usize - 1) })
        });
        Some(marks.collect())
    }

    fn marks_on_stage(&self, scene: &Scene) -> Option<Vec<LightMark>> {
        let (stage, to_frame) = (scene.stage.as_ref()?, self.stage_projection()?.to_frame());
        let marks = stage.lights.iter().enumerate().map(|(number, light)| {
            let direction = to_frame.transform_vector2(light.direction.into()).normalize_or(DVec2::Y);
            LightMark {
                pixel: if light.sun.is_some() {
                    direction * -1e9
                } else {
                    to_frame.transform_point2(light.position.into())
                },
                colour: light.colour.into(),
                direction: (light.sun.is_some() || light.angle < 180.0).then_some(direction),
                origin: self.origin_of(Thing::StageLight(number), stage),
            }
        });
        Some(marks.collect())
    }

    /// A loop that depends on time may have changed the stage's lists, whose numbers then mean other things.
    fn origin_of(&self, thing: Thing, now: &Stage) -> Option<usize> {
        let lengths = |stage: &Stage| [stage.sprites.len(), stage.occluders.len(), stage.lights.len()];
        let start = self.document.scene.stage.as_ref()?;
        self.document.scene.source_map.find(thing).filter(|_| lengths(start) == lengths(now))
    }

    /// Its origin, and how far its mark is from the pointer.
    pub(super) fn nearest_light(&self) -> Option<(usize, f64)> {
        let distances = self
            .light_marks()
            .into_iter()
            .filter_map(|mark| Some((mark.origin?, mark.pixel.distance(self.input.pointer.into()))));
        distances.rev().min_by(|a, b| a.1.total_cmp(&b.1))
    }

    pub(super) fn light_under_pointer(&self) -> Option<usize> {
        self.nearest_light().filter(|&(_, distance)| distance < REACH * self.scale).map(|(origin, _)| origin)
    }

    /// The origin of the occluder or the sprite at a point. A selected one comes first, and then the topmost.
    pub(super) fn thing_on_stage_at(&self, point: DVec2) -> Option<usize> {
        let (scene, to_frame) = (self.scene_now()?, self.stage_projection()?.to_frame());
        let (stage, reach) =
            (scene.stage.as_ref()?, REACH / 2.0 * self.scale / to_frame.matrix2.x_axis.length());
        let casters = stage.shapes(Time::START, &Budget::default()).ok()?;
        let occluders = casters.iter().filter_map(|caster| {
            let Obstacle::Occluder(number) = caster.source else { return None };
            let is_met = caster.contains(point)
                || caster.footprint.edges().iter().any(|&edge| distance_to_edge(point, edge) < reach);
            (is_met && !caster.is_boundary()).then_some((
                Thing::Occluder(number),
                (caster.layer, false),
                true,
            ))
        });
        let sprites = stage.sprites.iter().enumerate().filter_map(|(number, sprite)| {
            let place = sprite.placement().inverse().transform_point2(point);
            let share = sprite.size[0] * sprite.size[1] / (f64::from(stage.size.0) * f64::from(stage.size.1));
            let is_met = place.cmpge(DVec2::ZERO).all() && place.cmple(DVec2::ONE).all();
            is_met.then_some((
                Thing::Sprite(number),
                (sprite.layer, true),
                share < LARGEST_PICKED && !sprite.repeat,
            ))
        });
        let ranked = occluders.chain(sprites).filter_map(|(thing, height, is_small)| {
            let origin = self.origin_of(thing, stage)?;
            let is_selected = self.controls.selection.0.contains(&origin);
            (is_selected || is_small).then_some((is_selected, height, origin))
        });
        ranked.max().map(|(.., origin)| origin)
    }

    /// The edges of the selected sprites and occluders, in the frame.
    pub(super) fn selected_edges(&self) -> Option<Vec<[DVec2; 2]>> {
        let (scene, to_frame) = (self.scene_now()?, self.stage_projection()?.to_frame());
        let (stage, mut edges) = (scene.stage.as_ref()?, Vec::new());
        for thing in self.controls.selection.things(&self.document.scene) {
            match thing {
                Thing::Sprite(number) => {
                    let placement = stage.sprites.get(number)?.placement();
                    let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y]
                        .map(|corner| placement.transform_point2(corner));
                    edges.extend((0..4).map(|at| [corners[at], corners[(at + 1) % 4]]));
                }
                Thing::Occluder(number) => {
                    edges.extend(
                        ShadowCaster::of_occluder(Obstacle::Occluder(number), stage.occluders.get(number)?)
                            .footprint
                            .edges()
                            .iter(),
                    );
                }
                _ => {}
            }
        }
        Some(edges.into_iter().map(|edge| edge.map(|end| to_frame.transform_point2(end))).collect())
    }
}
