//! The materials and the vertices at and under a node.

use std::sync::Arc;

use super::material::Material;
use super::nodes::Node;
use crate::error::{Error, Result};
use crate::geometry::{Field, Geometry, Mesh};
use crate::limits;
use crate::math::{DAffine3, DVec3};
use crate::scene::{Handle, MaterialId, Scene, Shape, invertible};

/// A mesh under a node, with the transform from its space to that node's.
type PlacedMesh = (Handle<Shape>, Arc<Mesh>, DAffine3);

impl Scene {
    fn shapes_under(&self, node: Node) -> Result<impl Iterator<Item = (Handle<Shape>, &Shape)>> {
        let (root, graph) = (self.handle(node)?, &self.world.graph);
        Ok(graph.shapes.iter().filter(move |(_, shape)| graph.is_under(shape.node, root)))
    }

    /// The shapes under the node, grouped by their material.
    fn shapes_by_material(&self, node: Node) -> Result<Vec<Vec<Handle<Shape>>>> {
        let (mut places, mut groups) =
            (foldhash::HashMap::<(Option<MaterialId>, bool), usize>::default(), Vec::new());
        for (handle, shape) in self.shapes_under(node)? {
            let key =
                (shape.material, shape.material.is_none() && self.world.graph.has_vertex_colours(shape));
            let place = *places.entry(key).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            groups[place].push(handle);
        }
        Ok(groups)
    }

    /// Each material at or under the node, once.
    pub fn materials(&self, node: Node) -> Result<Vec<Material>> {
        let (graph, groups) = (&self.world.graph, self.shapes_by_material(node)?);
        Ok(groups.iter().map(|shapes| Material::of(graph.material_of(&graph.shapes[shapes[0]]))).collect())
    }

    /// Puts these in place of the node's [`materials`](Self::materials), one for one. Other nodes keep theirs.
    ///
    /// ```
    /// let mut scene = rushlight::Scene::open("demo:cube")?;
    /// let cube = scene.nodes().last().unwrap();
    /// let mut materials = scene.materials(cube)?;
    /// materials.iter_mut().for_each(|material| material.colour = [1.0, 0.5, 0.0]);
    /// scene.set_materials(cube, &materials)?;
    /// # Ok::<(), rushlight::Error>(())
    /// ```
    pub fn set_materials(&mut self, node: Node, materials: &[Material]) -> Result<()> {
        let groups = self.shapes_by_material(node)?;
        if groups.len() != materials.len() {
            return Err(Error::settings(format!(
                "the node has {} materials, and {} were given",
                groups.len(),
                materials.len()
            )));
        }
        self.paint(groups, materials)
    }

    /// Puts one material in place of all those at or under the node.
    pub fn set_material(&mut self, node: Node, material: &Material) -> Result<()> {
        let shapes = self.shapes_under(node)?.map(|(handle, _)| handle).collect();
        self.paint(vec![shapes], std::slice::from_ref(material))
    }

    fn paint(&mut self, groups: Vec<Vec<Handle<Shape>>>, materials: &[Material]) -> Result<()> {
        let checked = materials.iter().map(Material::checked).collect::<Result<Vec<_>>>()?;
        let graph = &mut self.edit().graph;
        for (shapes, material) in groups.into_iter().zip(checked) {
            let material = Some(graph.materials.insert(material));
            shapes.into_iter().for_each(|shape| graph.shapes[shape].material = material);
        }
        graph.drop_unused();
        Ok(())
    }

    fn meshes_under(&self, node: Node) -> Result<Vec<PlacedMesh>> {
        let (root, graph) = (self.handle(node)?, &self.world.graph);
        let placed = |(handle, shape): (_, &Shape)| {
            Some((
                handle,
                graph.geometries[shape.geometry].mesh()?.clone(),
                self.transform_between(shape.node, Some(root)),
            ))
        };
        Ok(self.shapes_under(node)?.filter_map(placed).collect())
    }

    /// The vertices of the meshes at and under the node, one mesh after another, in the node's space. Those of a
    /// [`Mesh`](crate::Mesh) come back in the order that it had. Skins and morph targets are not applied.
    pub fn vertices(&self, node: Node) -> Result<Vec<[f64; 3]>> {
        let of_mesh = |(_, mesh, to_node): PlacedMesh| {
            mesh.given_positions().into_iter().map(move |point| to_node.transform_point3(point).into())
        };
        Ok(self.meshes_under(node)?.into_iter().flat_map(of_mesh).collect())
    }

    /// Their triangles, which index the [`vertices`](Self::vertices).
    pub fn triangles(&self, node: Node) -> Result<Vec<[u32; 3]>> {
        let (mut triangles, mut first) = (Vec::new(), 0);
        for (_, mesh, _) in self.meshes_under(node)? {
            triangles.extend(
                mesh.triangles.iter().map(|corners| corners.map(|vertex| mesh.source_of(vertex) + first)),
            );
            first += mesh.given_count() as u32;
        }
        Ok(triangles)
    }

    /// Gives each of the node's [`vertices`](Self::vertices) a value with this name, for
    /// [`Settings::colour_by`](crate::Settings::colour_by). NaN stands for none.
    pub fn set_values(&mut self, node: Node, name: &str, values: &[f32]) -> Result<()> {
        let meshes = self.meshes_under(node)?;
        let count: usize = meshes.iter().map(|(_, mesh, _)| mesh.given_count()).sum();
        if values.len() != count {
            return Err(Error::settings(format!(
                "the node has {count} vertices, and {} values were given",
                values.len()
            )));
        } else if meshes.iter().any(|(shape, ..)| self.world.graph.shapes[*shape].deformation.is_some()) {
            return Err(Error::settings("a mesh that is skinned or morphed takes no values"));
        }
        let (graph, mut rest) = (&mut self.edit().graph, values);
        for (shape, mesh, _) in meshes {
            let (own, mut mesh) =
                (rest.split_off(..mesh.given_count()).unwrap_or_default(), Arc::unwrap_or_clone(mesh));
            let values =
                (0..mesh.vertex_count() as u32).map(|vertex| own[mesh.source_of(vertex) as usize]).collect();
            mesh.fields.retain(|field| !field.is_called(name));
            mesh.fields.push(Field::new(name, values));
            graph.shapes[shape].geometry = graph.geometries.insert(Geometry::of_mesh(Arc::new(mesh)));
        }
        graph.drop_unused();
        Ok(())
    }

    /// Moves each of the node's [`vertices`](Self::vertices). Without a normal for each, new ones are made that keep the
    /// creases. Other uses of the same meshes keep their shape.
    pub fn set_vertices(
        &mut self,
        node: Node,
        vertices: &[[f64; 3]],
        normals: Option<&[[f64; 3]]>,
    ) -> Result<()> {
        let meshes = self.meshes_under(node)?;
        let count: usize = meshes.iter().map(|(_, mesh, _)| mesh.given_count()).sum();
        for (name, list) in [("vertices", vertices), ("normals", normals.unwrap_or(vertices))] {
            if list.len() != count {
                return Err(Error::settings(format!(
                    "the node has {count} vertices, and {} {name} were given",
                    list.len()
                )));
            } else if let Some(index) =
                list.iter().position(|point| !point.iter().all(|at| at.abs() <= limits::MAGNITUDE))
            {
                return Err(Error::settings(format!(
                    "row {index} of the {name} is not three numbers within ±{:e}",
                    limits::MAGNITUDE
                )));
            }
        }
        let (mut reshaped, mut first) = (Vec::new(), 0);
        for (shape, mesh, to_node) in meshes {
            let is_rigid = self.world.graph.shapes[shape].deformation.is_none();
            let to_node = invertible(to_node).filter(|_| is_rigid);
            let to_node = to_node.ok_or_else(|| {
                Error::settings("a mesh that is skinned, morphed or scaled to nothing takes no new vertices")
            })?;
            let (own, to_mesh) = (first..first + mesh.given_count(), to_node.inverse());
            let positions: Vec<_> =
                vertices[own.clone()].iter().map(|&point| to_mesh.transform_point3(point.into())).collect();
            let turned = |&normal: &[f64; 3]| {
                (to_node.matrix3.transpose() * DVec3::from(normal)).normalize_or_zero().as_vec3()
            };
            let normals: Option<Vec<_>> =
                normals.map(|normals| normals[own.clone()].iter().map(turned).collect());
            reshaped.push((shape, mesh.reshaped(&positions, normals.as_deref())));
            first = own.end;
        }
        let graph = &mut self.edit().graph;
        for (shape, mesh) in reshaped {
            graph.shapes[shape].geometry = graph.geometries.insert(Geometry::of_mesh(Arc::new(mesh)));
        }
        graph.drop_unused();
        Ok(())
    }
}
