//! From a scene graph at one moment to a flat table of instances and the materials that they use.

use std::sync::Arc;

use super::overrides::Overrides;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::geometry::{Geometry, Splats};
use crate::limits;
use crate::math::DAffine3;
use crate::scene::{
    AlphaMode, AnimationTime, Material, Pose, PosedShape, SceneGraph, ShadingModel, Shape, World,
};
use crate::visibility::{InstanceProperties, InstanceTable, Occlusion};

/// It keeps its memory, so that a scene which moves is flattened without allocating.
#[derive(Default, Clone)]
pub struct FlatScene {
    pub pose: Pose,
    /// Those in use, with the overrides applied.
    pub materials: Vec<Material>,
    /// They are not in the table.
    pub splats: Vec<PlacedSplats>,
    /// For each of the graph's materials and then the two plain ones, where its form for each kind of geometry is in `materials`.
    material_indices: Vec<[Option<u32>; Overrides::KINDS]>,
    /// The primitives and the meshes, each with its material and its place in the graph, on their way to the table.
    shapes: [Vec<(PosedShape, usize, u32)>; 2],
}

/// One use of some splats.
#[derive(Clone)]
pub struct PlacedSplats {
    pub splats: Arc<Splats>,
    /// To the scene's space.
    pub transform: DAffine3,
    /// Its place among the scene graph's shapes.
    pub shape: u32,
    pub id: u32,
}

impl FlatScene {
    /// Fills the table.
    pub fn flatten(
        &mut self,
        World { graph, edition, .. }: &World,
        when: &AnimationTime,
        overrides: &Overrides,
        (table, budget): (&mut InstanceTable, &Budget),
    ) -> Result<()> {
        self.pose.set(graph, when);
        self.materials.clear();
        self.splats.clear();
        self.material_indices.clear();
        self.material_indices.resize(graph.materials.len() + 2, [None; _]);
        self.shapes.iter_mut().for_each(Vec::clear);
        for (position, shape) in (0..).zip(graph.shapes.values()) {
            let Some(mut posed) = self.pose.shape(graph, shape) else { continue };
            // Readers have checked the scene at rest.
            if (when.clip.is_some() || edition.is_some()) && !posed.is_within_limit() {
                return Err(match edition {
                    Some(_) => past_limit(graph, shape, "poses take"),
                    None => past_limit(graph, shape, "clip takes").of_content(),
                });
            } else if overrides.is_solid && matches!(posed.geometry, Geometry::Billboards(_)) {
                continue;
            } else if let Geometry::Splats(splats) = posed.geometry {
                self.splats.push(PlacedSplats {
                    splats,
                    transform: posed.transform,
                    shape: position,
                    id: posed.id,
                });
                continue;
            }
            let material = match overrides.colouring.as_ref().zip(posed.geometry.mesh().cloned()) {
                Some((colouring, mesh)) if graph.material_of(shape).model != ShadingModel::ShadowCatcher => {
                    let _claim = budget.claim(2, mesh.bytes(), "the colours of the values")?;
                    colouring.painted(&mesh, &posed.transform).map(|(mesh, paint)| {
                        posed.geometry = Geometry::of_mesh(Arc::new(mesh));
                        let material = colouring.material(graph.material_of(shape), paint);
                        self.materials.push(overrides.apply(material, &posed.geometry));
                        self.materials.len() - 1
                    })
                }
                _ => None,
            };
            let material =
                material.unwrap_or_else(|| self.material_index(graph, shape, &posed.geometry, overrides));
            self.shapes[usize::from(posed.geometry.mesh().is_some())].push((posed, material, position));
        }

        let [primitives, meshes] = &mut self.shapes;
        table.replace(primitives.drain(..).chain(meshes.drain(..)).map(|(shape, index, position)| {
            let material = &self.materials[index];
            let properties = InstanceProperties {
                material: index,
                shape: position,
                id: shape.id,
                is_hidden: false,
                occlusion: match material.model {
                    _ if overrides.is_solid => Occlusion::Solid,
                    ShadingModel::ShadowCatcher => Occlusion::ShadowCatcher,
                    _ if !material.casts_shadows => Occlusion::NoShadow,
                    // Shadow maps know nothing of opacity.
                    ShadingModel::FixedFunction => Occlusion::Solid,
                    _ if material.alpha != AlphaMode::Opaque || material.has_uneven_shadow() => {
                        Occlusion::AlphaTested
                    }
                    _ => Occlusion::Solid,
                },
                transmittance: material.transmittance(),
                is_culled: overrides.cull.unwrap_or(material.is_one_sided),
            };
            (shape.geometry, shape.transform, properties)
        }));
        Ok(())
    }

    fn material_index(
        &mut self,
        graph: &SceneGraph,
        shape: &Shape,
        geometry: &Geometry,
        overrides: &Overrides,
    ) -> usize {
        let source = match shape.material {
            Some(material) => graph.materials.position(material),
            None => graph.materials.len() + usize::from(graph.has_vertex_colours(shape)),
        };
        let known = &mut self.material_indices[source][Overrides::kind(geometry)];
        if let Some(index) = *known {
            return index as usize;
        }
        let at_rest = graph.material_of(shape).in_variant(overrides.variant.as_deref());
        self.materials
            .push(overrides.apply(self.pose.material(graph, shape, at_rest).into_owned(), geometry));
        *known.insert(self.materials.len() as u32 - 1) as usize
    }
}

fn past_limit(graph: &SceneGraph, shape: &Shape, cause: &str) -> Error {
    let name = graph.ancestors(shape.node).find_map(|node| graph.nodes[node].name.as_deref());
    let place = name.map_or(String::new(), |name| format!(", at the node {name:?}"));
    Error::settings(format!("its {cause} it past the limit of {:e} on coordinates{place}", limits::MAGNITUDE))
}
