//! The table of model formats. The command line, batches, the viewer, the page and the farm all go by it.

use std::path::Path;

use super::files::Files;
use super::names::{extension, without_gz};
use super::points::{self, las, pcd};
use super::splats::{self, sog, spz};
use super::{gltf, obj, off, ply, stl, three_mf};
use crate::embedded::IS_LEAN;
use crate::error::{Diagnostic, Result};
use crate::scene::Model;

pub type Reader = fn(&dyn Files, &Path) -> Result<(Model, Vec<Diagnostic>)>;

pub struct Format {
    pub name: &'static str,
    /// In lower case. One with a dot is a file's whole name.
    extensions: &'static [&'static str],
    pub handling: Handling,
}

#[derive(Clone, Copy)]
pub enum Handling {
    Read(Reader),
    /// Most files with such a name are no models, so one in a folder is passed over.
    ReadIfNamed(Reader),
    /// It is a level of a 2D game, and so becomes a stage.
    Level,
    /// It holds a model in another format.
    Unzip,
    /// It is only named, with what the user can do about it.
    Advise(&'static str),
}

use Handling::{Advise, Level, Read, ReadIfNamed, Unzip};

const TO_GLTF: Handling = Advise("convert it to glTF, as Blender can");
const FROM_CAD: Handling =
    Advise("export it as 3MF, STL or glTF, as FreeCAD or the program that made it can");
const FROM_MAKER: Handling = Advise("export it as glTF or FBX from the program that made it");
const TO_PLY: Handling = Advise("convert it to PLY, as CloudCompare or ParaView can");
const UNPACK: Handling = Advise("unpack it, or pack it as a ZIP file");
#[cfg(feature = "fbx")]
const FBX: Handling = Read(super::fbx::read);
#[cfg(not(feature = "fbx"))]
const FBX: Handling =
    Advise("this build leaves its reader out, so convert it to glTF or use the command line");

/// For a format that no demo needs, which the page's lean build therefore leaves out.
const fn rare(handling: Handling) -> Handling {
    if IS_LEAN { Advise("open it together with the scene") } else { handling }
}

const fn format(name: &'static str, extensions: &'static [&'static str], handling: Handling) -> Format {
    Format { name, extensions, handling }
}

/// Of several models in an archive, the one whose format comes first is drawn.
const FORMATS: &[Format] = &[
    format("glTF", &["glb", "gltf", "vrm"], rare(Read(gltf::read))),
    format("FBX", &["fbx"], FBX),
    format("OBJ", &["obj"], Read(obj::read)),
    format("3MF", &["3mf"], rare(Read(three_mf::read))),
    format("PLY", &["ply"], rare(Read(ply::read))),
    format("STL", &["stl"], rare(Read(stl::read))),
    format("OFF", &["off"], rare(Read(off::read))),
    format("SOG", &["sog"], rare(Read(sog::read_bundle))),
    format("SPZ", &["spz"], rare(Read(spz::read))),
    format("splat", &["splat"], rare(Read(splats::plain::read))),
    format("LAS", &["las", "laz"], rare(Read(las::read))),
    format("PCD", &["pcd"], rare(Read(pcd::read))),
    format("XYZ", &["xyz", "xyzn", "xyzrgb"], rare(Read(points::text::read))),
    format("PTS", &["pts"], rare(Read(points::text::read))),
    format("CSV", &["csv", "tsv"], rare(ReadIfNamed(points::text::read))),
    format("SOG", &[sog::META], rare(ReadIfNamed(sog::read))),
    format("Tiled", &["tmx", "tmj"], Level),
    format("ZIP", &["zip"], Unzip),
    format("USD", &["usd", "usda", "usdc", "usdz"], TO_GLTF),
    format("Collada", &["dae", "kmz", "zae"], TO_GLTF),
    format("3DS", &["3ds"], TO_GLTF),
    format("Alembic", &["abc"], TO_GLTF),
    format("VRML and X3D", &["wrl", "vrml", "x3d", "x3db", "x3dv"], TO_GLTF),
    format("Blender", &["blend"], FROM_MAKER),
    format("Maya", &["ma", "mb"], FROM_MAKER),
    format("3ds Max", &["max"], FROM_MAKER),
    format("Cinema 4D", &["c4d"], FROM_MAKER),
    format("SketchUp", &["skp"], FROM_MAKER),
    format("LightWave", &["lwo", "lws"], FROM_MAKER),
    format("ZBrush", &["ztl", "zpr"], FROM_MAKER),
    format("MagicaVoxel", &["vox"], Advise("export it as OBJ or PLY")),
    format("STEP", &["step", "stp", "stpz"], FROM_CAD),
    format("IGES", &["iges", "igs"], FROM_CAD),
    format("BREP", &["brep"], FROM_CAD),
    format("Parasolid", &["x_t", "x_b"], FROM_CAD),
    format("DXF and DWG", &["dxf", "dwg"], FROM_CAD),
    format("IFC", &["ifc"], FROM_CAD),
    format("AMF", &["amf"], FROM_CAD),
    format("Rhino", &["3dm"], FROM_CAD),
    format("SolidWorks", &["sldprt", "sldasm"], FROM_CAD),
    format("Inventor", &["ipt", "iam"], FROM_CAD),
    format("Fusion", &["f3d", "f3z"], FROM_CAD),
    format("FreeCAD", &["fcstd"], FROM_CAD),
    format("OpenSCAD", &["scad"], FROM_CAD),
    format(
        "G-code",
        &["gcode", "bgcode"],
        Advise("they hold a printer's moves, so draw the model that was sliced"),
    ),
    format("Draco", &["drc"], Advise("put the mesh in a glTF file, or decode it to PLY")),
    format("ksplat", &["ksplat"], Advise("convert it to PLY, as SuperSplat can")),
    format("E57", &["e57"], TO_PLY),
    format("VTK", &["vtk", "vtp", "vtu"], TO_PLY),
    format("RAR, 7z and tar", &["rar", "7z", "tar", "tgz"], UNPACK),
];

impl Format {
    /// The format that a file's name gives, gzipped or not, and its place in the table.
    pub fn ranked(path: &Path) -> Option<(usize, &'static Self)> {
        let extension = extension(&without_gz(path));
        let is_its = |end: &&str| {
            *end == extension
                || (end.contains('.') && path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(end)))
        };
        FORMATS.iter().enumerate().find(|(_, format)| format.extensions.iter().any(is_its))
    }

    pub fn of(path: &Path) -> Option<&'static Self> {
        Some(Self::ranked(path)?.1)
    }

    /// Why it cannot be read, if it cannot.
    pub fn refusal(&self) -> Option<String> {
        let Advise(advice) = self.handling else { return None };
        Some(format!("{} files cannot be read; {advice}", self.name))
    }
}

/// Whether the name is a model's, in a format that can be read or not.
pub fn is_model(path: &Path) -> bool {
    Format::of(path).is_some()
}

/// Whether it is in a format that is read even if nobody has named the file.
pub fn is_readable(path: &Path) -> bool {
    matches!(Format::of(path), Some(Format { handling: Read(_) | Level | Unzip, .. }))
}

/// The names of the formats that have a reader.
pub fn readable_formats() -> String {
    let read = FORMATS.iter().filter(|format| matches!(format.handling, Read(_)));
    read.map(|format| format.name).collect::<Vec<_>>().join(", ")
}

/// Of several files, the number of the model that is most likely meant. One that can be read comes before any other.
pub fn likeliest_model<'a>(paths: impl IntoIterator<Item = (&'a Path, u64)>) -> Option<usize> {
    let rank = |(number, (path, size)): (usize, (&Path, u64))| {
        let (place, format) = Format::ranked(path).filter(|_| !is_hidden(path))?;
        Some((format.refusal().is_some(), place, std::cmp::Reverse(size), number))
    };
    paths.into_iter().enumerate().filter_map(rank).min().map(|(.., number)| number)
}

/// macOS puts a file such as `._chair.obj` in an archive for each real one.
pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
}

/// Whether the name is that of a file that models use: materials, buffers or a picture.
pub fn is_side_file(path: &Path) -> bool {
    let extension = extension(&without_gz(path));
    ["mtl", "bin", "ktx2", "npy", "apng", "tsx", "tsj", "tx", "tj"].contains(&&*extension)
        || image::ImageFormat::from_extension(extension).is_some()
}

/// Whether a ZIP archive lists a model that can be read. `None` if it is damaged.
pub fn holds_model(zip: impl std::io::Read + std::io::Seek) -> Option<bool> {
    let is_read = |name: &str| matches!(Format::of(name.as_ref()), Some(Format { handling: Read(_), .. }));
    Some(zip::ZipArchive::new(zip).ok()?.file_names().flatten().any(|name| is_read(&name)))
}
