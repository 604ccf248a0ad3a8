//! The OBJECT block.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::document::Block;
use super::material::Materials;
use super::placement::Placement;
use super::textures::Known;
use crate::budget::Meter;
use crate::formats::files::Files;
use crate::formats::model;
use crate::limits;
use crate::scene::{
    AnimationTime, Material, MaterialId, Model, Node, NodeId, Pose, PosedShape, SceneGraph, Shape,
};

/// The model files read so far, so that one used twice is stored once. A wrong one is `None`.
pub struct Models<'f> {
    files: &'f dyn Files,
    by_path: &'f mut Known<Arc<(Model, Pose)>>,
    /// Shapes in all the copies so far.
    shapes: usize,
}

impl<'f> Models<'f> {
    pub fn new(files: &'f dyn Files, by_path: &'f mut Known<Arc<(Model, Pose)>>) -> Self {
        Self { files, by_path, shapes: 0 }
    }

    /// The model, and its pose at rest.
    fn named_by(&mut self, block: &Block<'_>) -> Option<&(Model, Pose)> {
        block.require("FILE");
        let (path, name) = block.file(self.files, "FILE")?;
        let read = |path: &PathBuf| {
            let model = block.log.adopt(name, model::read(self.files, path))?;
            let rest = Pose::new(&model.graph, &AnimationTime::REST);
            Some(Arc::new((model, rest)))
        };
        self.by_path.entry(path).or_insert_with_key(read).as_deref()
    }
}

/// Grafts the block's model into the graph, without its lights and cameras, and returns the root of the copy.
pub fn read(
    block: &Block<'_>,
    (materials, chosen): (&Materials<'_>, Option<MaterialId>),
    models: &mut Models<'_>,
    graph: &mut SceneGraph,
    meter: &mut Meter,
) -> Option<NodeId> {
    let placement = Placement::read(block);
    let shapes_so_far = models.shapes;
    let (model, rest) = models.named_by(block)?;
    let shapes = shapes_so_far + model.graph.shapes.len();

    let to_scene = placement.transform().to_affine();
    let is_within_limit = |(_, shape): (_, PosedShape)| {
        PosedShape { transform: to_scene * shape.transform, ..shape }.is_within_limit()
    };
    let refusal = if shapes > limits::PARTS {
        Some(("FILE", format!("takes the scene past the limit of {} uses of meshes", limits::PARTS)))
    } else if graph.nodes.len() + model.graph.nodes.len() > limits::NODES {
        Some(("FILE", format!("takes the scene past the limit of {} nodes", limits::NODES)))
    } else if !rest.shapes(&model.graph).all(is_within_limit) {
        Some(("SCALE", format!("puts the model past the limit of {:e} on coordinates", limits::MAGNITUDE)))
    } else {
        None
    };
    if let Some((key, cause)) = refusal {
        block.log.error(block.place_of(key), format!("this {cause}"));
        return None;
    }

    let bytes = model.graph.nodes.len() * size_of::<Node>() + model.graph.shapes.len() * size_of::<Shape>();
    meter.add(2 * bytes + model.graph.materials.len() * size_of::<Material>()).ok()?;
    let mut copies = HashMap::new();
    let root = graph.graft(&model.graph, |graph, shape: &Shape| {
        let has_colours = model.graph.has_vertex_colours(shape);
        let copy = || match model.graph.material_of(shape) {
            _ if model.is_classic && shape.material.is_none() && !has_colours => materials.default_for(block),
            own if model.is_classic => graph.materials.insert(own.to_phong()),
            own => graph.materials.insert(own.clone()),
        };
        chosen.or_else(|| Some(*copies.entry((shape.material, has_colours)).or_insert_with(copy)))
    })[0];
    placement.give_to(root, graph);
    models.shapes = shapes;
    Some(root)
}
