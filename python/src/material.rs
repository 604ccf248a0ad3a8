//! Materials and their textures.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rushlight::{Mapping, MaterialModel, Pattern, PatternKind, bindings};

use crate::calls::{interruptibly, raised};
use crate::fields::{self, name_of, named, with};

const MODELS: [(&str, MaterialModel); 5] = [
    ("physical", MaterialModel::Physical),
    ("unlit", MaterialModel::Unlit),
    ("classic", MaterialModel::Classic),
    ("fixed-function", MaterialModel::FixedFunction),
    ("shadow-catcher", MaterialModel::ShadowCatcher),
];
const MAPPINGS: [(&str, Mapping); 3] =
    [("uv", Mapping::Uv), ("planar", Mapping::Planar), ("cube", Mapping::Cube)];

#[pyclass(frozen, module = "rushlight._native")]
pub struct Texture(pub rushlight::Texture);

#[pymethods]
impl Texture {
    #[new]
    fn new(width: u32, height: u32, rgba: PyReadonlyArrayDyn<'_, u8>) -> PyResult<Self> {
        rushlight::Texture::from_rgba(width, height, rgba.as_slice()?).map(Self).map_err(raised)
    }

    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        interruptibly(py, || rushlight::Texture::open(path)).map(Self)
    }

    fn sampled(&self, repeats: bool, is_crisp: bool) -> Self {
        Self(self.0.clone().sampled(repeats, is_crisp))
    }

    fn sampling(&self) -> (bool, bool) {
        self.0.sampling()
    }

    fn size(&self) -> (u32, u32) {
        self.0.size()
    }

    fn rgba<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u8>> {
        self.0.to_rgba8().into_pyarray(py)
    }
}

#[derive(FromPyObject)]
struct PythonTexture {
    #[pyo3(attribute("_native"))]
    native: Py<Texture>,
}

#[derive(FromPyObject, IntoPyObject)]
struct PatternFields {
    kind: String,
    colour: Option<[f32; 3]>,
    roughness: Option<f32>,
    bump: f32,
    size: [f32; 3],
    rotation: [f32; 3],
    origin: [f32; 3],
    turbulence: Option<f32>,
}

impl PatternFields {
    fn of(
        Pattern { kind, colour, roughness, bump, size, rotation, origin, turbulence, .. }: Pattern,
    ) -> Self {
        let kind = name_of(PatternKind::ALL, kind).into();
        Self { kind, colour, roughness, bump, size, rotation, origin, turbulence: Some(turbulence) }
    }

    fn pattern(self) -> PyResult<Pattern> {
        let mut start = Pattern::new(named("a pattern's kind", PatternKind::ALL, &self.kind)?);
        start.turbulence = self.turbulence.unwrap_or(start.turbulence);
        Ok(with!(start, self: colour, roughness, bump, size, rotation, origin))
    }
}

/// A material as a scene has it. Python's `Material` keeps one for the parts that it has no field for.
#[pyclass(frozen, module = "rushlight._native")]
pub struct Material(pub rushlight::Material);

/// Reads and writes the fields of Python's `Material`.
macro_rules! material_fields {
    ($($plain:ident: $type:ty),*; $($texture:ident),*) => {
        #[derive(FromPyObject)]
        struct Fields {
            #[pyo3(attribute("_source"))]
            source: Option<Py<Material>>,
            model: String,
            mapping: String,
            pattern: Option<PatternFields>,
            $($plain: $type,)*
            $($texture: Option<PythonTexture>,)*
        }

        pub fn read(dataclass: &Bound<'_, PyAny>) -> PyResult<rushlight::Material> {
            let own: Fields = fields::read(dataclass, "the material")?;
            let start = own.source.map(|source| source.get().0.clone()).unwrap_or_default();
            let mut material = with!(start, own: $($plain),*);
            $(material.$texture = own.$texture.map(|texture| texture.native.get().0.clone());)*
            material.model = named("model", &MODELS, &own.model)?;
            material.mapping = named("mapping", &MAPPINGS, &own.mapping)?;
            material.pattern = own.pattern.map(PatternFields::pattern).transpose()?;
            Ok(material)
        }

        fn write(material: &rushlight::Material, fields: &Bound<'_, PyDict>) -> PyResult<()> {
            $(fields.set_item(stringify!($plain), material.$plain)?;)*
            $(fields.set_item(stringify!($texture), material.$texture.clone().map(Texture))?;)*
            fields.set_item("pattern", material.pattern.map(PatternFields::of))?;
            fields.set_item("model", name_of(&MODELS, material.model))?;
            fields.set_item("mapping", name_of(&MAPPINGS, material.mapping))
        }
    };
}

material_fields!(
    colour: [f32; 3], emission: [f32; 3], emission_strength: f32, specular_colour: [f32; 3], sheen: [f32; 3],
    metallic: f32, roughness: f32, specular: f32, transmission: f32, clearcoat: f32, clearcoat_roughness: f32,
    opacity: f32, reflectance: f32, ior: f32, shininess: f32, alpha_cutoff: Option<f32>,
    diffuse_transmission: f32, diffuse_transmission_colour: [f32; 3], dispersion: f32, anisotropy: f32,
    anisotropy_rotation: f32, iridescence: f32, iridescence_ior: f32, iridescence_thickness: f32,
    one_sided: bool, solid: bool, shadows: bool, texture_scale: [f32; 3], texture_offset: [f32; 3];
    texture, normal_map, emission_map, metallic_roughness_map
);

#[pymethods]
impl Material {
    #[staticmethod]
    fn unpack(content: &[u8]) -> PyResult<Self> {
        bindings::unpack_material(content).map(Self).map_err(raised)
    }

    #[staticmethod]
    fn pack(dataclass: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
        bindings::pack_material(&read(dataclass)?).map_err(raised)
    }

    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let fields = PyDict::new(py);
        write(&self.0, &fields).map(|()| fields)
    }
}
