//! Nodes. Each method takes the scene to look in, which may be a copy of the node's own.

use numpy::{IntoPyArray, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use rushlight::{Matrix, Object};

use crate::calls::{Column, raised, rows};
use crate::scene::Scene;
use crate::shapes::{self, Shaped};
use crate::{lights, material};

type Floats<'py> = PyReadonlyArrayDyn<'py, f64>;

#[pyclass(frozen, eq, hash, from_py_object, module = "rushlight._native")]
#[derive(Clone, PartialEq, Hash)]
pub struct Node(rushlight::Node);

fn matrices<'a>(poses: &'a Floats<'_>) -> PyResult<&'a [Matrix]> {
    Ok(poses.as_slice()?.as_chunks().0.as_chunks().0)
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Addition<'py> {
    scene: Option<Py<Scene>>,
    shape: Option<Bound<'py, PyAny>>,
    light: Option<Bound<'py, PyAny>>,
    pose: Option<Matrix>,
    id: u32,
    name: Option<String>,
    parent: Option<Node>,
    material: Option<Bound<'py, PyAny>>,
}

#[pymethods]
impl Node {
    #[staticmethod]
    fn add(scene: &Scene, addition: Addition<'_>) -> PyResult<Self> {
        let other = addition.scene.map(|other| other.get().now());
        let material = addition.material.as_ref().map(material::read).transpose()?;
        let shape = addition.shape.as_ref().map(shapes::read).transpose()?;
        let mut object = match (&other, &shape, &addition.light) {
            (Some(other), ..) => Object::from(&**other),
            (_, Some(Shaped::Plain(shape)), _) => (*shape).into(),
            (_, Some(Shaped::Solid(solid)), _) => solid.into(),
            (.., Some(light)) => lights::read(light)?.into(),
            _ => Object::default(),
        };
        object = addition.pose.into_iter().fold(object.id(addition.id), Object::pose);
        object = addition.name.as_deref().into_iter().fold(object, Object::name);
        object = addition.parent.map(|parent| parent.0).into_iter().fold(object, Object::parent);
        object = material.iter().fold(object, Object::material);
        scene.edit(|scene| scene.add(object)).map(Self)
    }

    /// Those with this name, or all.
    #[staticmethod]
    fn find(scene: &Scene, name: Option<&str>) -> Vec<Self> {
        match (scene.now(), name) {
            (scene, Some(name)) => scene.find(name).map(Self).collect(),
            (scene, None) => scene.nodes().map(Self).collect(),
        }
    }

    #[staticmethod]
    fn set_poses(scene: &Scene, nodes: Vec<Self>, poses: Floats<'_>) -> PyResult<()> {
        let (nodes, poses): (Vec<_>, _) = (nodes.into_iter().map(|node| node.0).collect(), matrices(&poses)?);
        scene.edit(|scene| scene.set_poses(&nodes, poses))
    }

    fn remove(&self, scene: &Scene) -> PyResult<()> {
        scene.edit(|scene| scene.remove(self.0))
    }

    fn pose(&self, scene: &Scene) -> PyResult<Matrix> {
        scene.now().pose(self.0).map_err(raised)
    }

    fn pose_in_scene(&self, scene: &Scene) -> PyResult<Matrix> {
        scene.now().pose_in_scene(self.0).map_err(raised)
    }

    fn set_pose(&self, scene: &Scene, pose: Matrix) -> PyResult<()> {
        scene.edit(|scene| scene.set_pose(self.0, pose))
    }

    fn parent(&self, scene: &Scene) -> PyResult<Option<Self>> {
        Ok(scene.now().parent(self.0).map_err(raised)?.map(Self))
    }

    fn set_parent(&self, scene: &Scene, parent: Option<Self>) -> PyResult<()> {
        scene.edit(|scene| scene.set_parent(self.0, parent.map(|parent| parent.0)))
    }

    fn children(&self, scene: &Scene) -> PyResult<Vec<Self>> {
        Ok(scene.now().children(self.0).map_err(raised)?.map(Self).collect())
    }

    fn name(&self, scene: &Scene) -> PyResult<Option<String>> {
        Ok(scene.now().name(self.0).map_err(raised)?.map(Into::into))
    }

    fn set_name(&self, scene: &Scene, name: Option<&str>) -> PyResult<()> {
        scene.edit(|scene| scene.set_name(self.0, name))
    }

    fn id(&self, scene: &Scene) -> PyResult<u32> {
        scene.now().id(self.0).map_err(raised)
    }

    fn set_id(&self, scene: &Scene, id: u32) -> PyResult<()> {
        scene.edit(|scene| scene.set_id(self.0, id))
    }

    fn is_visible(&self, scene: &Scene) -> PyResult<bool> {
        scene.now().is_visible(self.0).map_err(raised)
    }

    fn set_visible(&self, scene: &Scene, is_visible: bool) -> PyResult<()> {
        scene.edit(|scene| scene.set_visible(self.0, is_visible))
    }

    fn time(&self, scene: &Scene) -> PyResult<Option<f64>> {
        scene.now().time(self.0).map_err(raised)
    }

    fn set_time(&self, scene: &Scene, seconds: Option<f64>) -> PyResult<()> {
        scene.edit(|scene| scene.set_time(self.0, seconds))
    }

    fn clip(&self, scene: &Scene) -> PyResult<Option<String>> {
        Ok(scene.now().clip(self.0).map_err(raised)?.map(Into::into))
    }

    fn set_clip(&self, scene: &Scene, name: Option<&str>) -> PyResult<()> {
        scene.edit(|scene| scene.set_clip(self.0, name))
    }

    fn materials(&self, scene: &Scene) -> PyResult<Vec<material::Material>> {
        Ok(scene.now().materials(self.0).map_err(raised)?.into_iter().map(material::Material).collect())
    }

    fn set_materials(&self, scene: &Scene, materials: Vec<Bound<'_, PyAny>>) -> PyResult<()> {
        let materials = materials.iter().map(material::read).collect::<PyResult<Vec<_>>>()?;
        scene.edit(|scene| scene.set_materials(self.0, &materials))
    }

    fn set_material(&self, scene: &Scene, material: &Bound<'_, PyAny>) -> PyResult<()> {
        let material = material::read(material)?;
        scene.edit(|scene| scene.set_material(self.0, &material))
    }

    fn set_light(&self, scene: &Scene, light: &Bound<'_, PyAny>) -> PyResult<()> {
        let light = lights::read(light)?;
        scene.edit(|scene| scene.set_light(self.0, light))
    }

    fn vertices<'py>(&self, py: Python<'py>, scene: &Scene) -> PyResult<Column<'py, f64>> {
        Ok(scene.now().vertices(self.0).map_err(raised)?.into_flattened().into_pyarray(py))
    }

    fn triangles<'py>(&self, py: Python<'py>, scene: &Scene) -> PyResult<Column<'py, u32>> {
        Ok(scene.now().triangles(self.0).map_err(raised)?.into_flattened().into_pyarray(py))
    }

    fn set_values(
        &self,
        scene: &Scene,
        name: &str,
        values: numpy::PyReadonlyArray1<'_, f32>,
    ) -> PyResult<()> {
        let values = values.as_slice()?;
        scene.edit(|scene| scene.set_values(self.0, name, values))
    }

    fn set_vertices(&self, scene: &Scene, vertices: Floats<'_>, normals: Option<Floats<'_>>) -> PyResult<()> {
        let (vertices, normals) = (rows(&vertices)?, normals.as_ref().map(rows).transpose()?);
        scene.edit(|scene| scene.set_vertices(self.0, &vertices, normals.as_deref()))
    }
}
