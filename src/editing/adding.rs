//! Starting a scene, and adding to it.

use super::light::Light;
use super::nodes::{Node, checked_pose};
use super::object::{Content, Object};
use crate::error::{Error, Result};
use crate::geometry::Geometry;
use crate::limits;
use crate::math::DVec3;
use crate::scene::{self, MaterialId, NodeId, Scene, SceneGraph, Transform};

impl Default for Scene {
    fn default() -> Self {
        Self::new()
    }
}

impl Scene {
    /// An empty scene in which y is up. It is framed and lit as a model is, and its lights cast shadows.
    pub fn new() -> Self {
        Self::empty(DVec3::Y)
    }

    /// The same with another direction up.
    pub fn with_up(up: [f64; 3]) -> Result<Self> {
        let up = DVec3::from(up).try_normalize();
        up.map(Self::empty).ok_or_else(|| Error::settings("the up direction must be numbers, and not all 0"))
    }

    fn empty(up: DVec3) -> Self {
        let mut scene = Self::of_model("scene", SceneGraph::default(), up);
        scene.settings.shadows = Some(true);
        scene.edit();
        scene
    }

    /// Adds a node, with the object under it.
    ///
    /// Another scene comes as it is now, in its own axes, with its lights and animations and without its cameras. It shares
    /// its meshes and textures, but later edits of either scene leave the other alone.
    ///
    /// ```
    /// use rushlight::{Light, LightKind, Material, Object, Scene, Shape};
    ///
    /// let at = |x, y, z| [[1.0, 0.0, 0.0, x], [0.0, 1.0, 0.0, y], [0.0, 0.0, 1.0, z], [0.0, 0.0, 0.0, 1.0]];
    /// let mut scene = Scene::new();
    /// let red = Material::coloured([0.75, 0.2, 0.1]);
    /// let ball = scene.add(Object::from(Shape::Sphere { radius: 0.5 }).id(7).material(&red))?;
    /// scene.add(Object::from(Light::new(LightKind::Point, 40.0)).pose(at(2.0, 3.0, 2.0)))?;
    /// scene.set_pose(ball, at(0.0, 1.0, 0.0))?;
    /// assert_eq!(scene.info().bounds, Some(([-0.5, 0.5, -0.5], [0.5, 1.5, 0.5])));
    /// # Ok::<(), rushlight::Error>(())
    /// ```
    pub fn add<'a>(&mut self, object: impl Into<Object<'a>>) -> Result<Node> {
        let Object { content, pose, id, name, parent, material } = object.into();
        self.check_3d()?;
        let parent = parent.map(|parent| self.handle(parent)).transpose()?;
        let transform = pose.map_or(Ok(Transform::IDENTITY), checked_pose)?;
        let node = scene::Node { id, name: name.map(Into::into), ..scene::Node::new(parent, transform) };
        let material = material.map(|material| material.checked()).transpose()?;

        let (of_mesh, mut part) = match content {
            Content::Mesh(mesh) => (Some(Self::from_meshes(std::slice::from_ref(mesh))?), None),
            Content::Scene(other) => (None, Some(other)),
            _ => (None, None),
        };
        part = part.or(of_mesh.as_ref());
        part.map_or(Ok(()), |other| other.check_3d())?;
        self.check_room(part.map(|other| &other.world.graph))?;
        let (parts, light) = match content {
            Content::Shape(shape) => (shape.parts(self.world.up_axis())?, None),
            Content::Light(_) if material.is_some() => {
                return Err(Error::settings("a light takes no material"));
            }
            Content::Light(light) => (Vec::new(), Some(light.checked()?)),
            _ => (Vec::new(), None),
        };
        let faces =
            if let Content::Solid(solid) = content { solid.faces(self.world.up_axis())? } else { Vec::new() };

        let world = self.edit();
        let (graph, lights) = (&mut world.graph, world.has_added_lights);
        let (node, material) =
            (graph.nodes.insert(node), material.map(|material| graph.materials.insert(material)));
        world.has_added_lights = lights || light.is_some();
        light.into_iter().for_each(|light| light.hang(node, graph));
        part.into_iter().for_each(|other| hang_graph(graph, &other.world.graph, node, material));
        for (faces, own) in faces {
            let material = own.map(|own| graph.materials.insert(own)).or(material);
            graph.add_shape(node, Geometry::Primitive(faces.into()), material);
        }
        for (geometry, shift) in parts {
            let shifted =
                || graph.nodes.insert(scene::Node::new(Some(node), Transform::of_translation(shift)));
            let own = (shift != DVec3::ZERO).then(shifted);
            graph.add_shape(own.unwrap_or(node), geometry, material);
        }
        Ok(self.node(node))
    }

    /// Puts this light in place of the one that the node has.
    pub fn set_light(&mut self, node: Node, light: Light) -> Result<()> {
        let (node, light) = (self.handle(node)?, light.checked()?);
        let old = self.world.graph.lights.values().find(|light| light.node == node);
        let had_rectangle = matches!(
            old.ok_or_else(|| Error::settings("the node has no light"))?.kind,
            scene::LightKind::Area { .. }
        );
        let graph = &mut self.edit().graph;
        graph.lights.retain(|light| light.node != node);
        if had_rectangle {
            graph.shapes.retain(|shape| shape.node != node);
            graph.drop_unused();
        }
        light.hang(node, graph);
        Ok(())
    }

    fn check_room(&self, other: Option<&SceneGraph>) -> Result<()> {
        let graph = &self.world.graph;
        let (nodes, shapes) = other.map_or((0, 0), |other| (other.nodes.len(), other.shapes.len()));
        match graph.nodes.len() + nodes < limits::NODES && graph.shapes.len() + shapes < limits::PARTS {
            true => Ok(()),
            false => Err(Error::settings(format!(
                "that takes the scene past the limit of {} nodes or {} shapes",
                limits::NODES,
                limits::PARTS
            ))),
        }
    }
}

fn hang_graph(graph: &mut SceneGraph, other: &SceneGraph, node: NodeId, material: Option<MaterialId>) {
    let first = graph.shapes.len();
    for copy in graph.merge(other) {
        graph.nodes[copy].parent.get_or_insert(node);
    }
    if material.is_some() {
        graph.shapes.values_mut().skip(first).for_each(|shape| shape.material = material);
    }
}
