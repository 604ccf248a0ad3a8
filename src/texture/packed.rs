//! A texture in a snapshot.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::image_file::ImageFile;
use super::levels::{Source, Texture};
use super::sampling::{Sampling, TexelSpace};

/// It has either its full size or its file.
#[derive(Serialize, Deserialize)]
struct Packed {
    full: Option<PackedTexels>,
    sampling: Sampling,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    file: Option<PackedFile>,
}

#[derive(Serialize, Deserialize)]
struct PackedTexels {
    width: usize,
    height: usize,
    /// With the border.
    #[serde(with = "crate::packing::plain")]
    texels: Vec<[u8; 4]>,
}

#[derive(Serialize, Deserialize)]
struct PackedFile {
    name: String,
    bytes: bytes::Bytes,
    is_bumps: bool,
}

impl Serialize for Texture {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (&Self { width, height, sampling, .. }, is_bumps) =
            (self, matches!(self.source, Source::Bumps(_)));
        let (full, file) = match &self.source {
            Source::Texels => {
                let texels = self.level_from_texels(0, TexelSpace::Stored).bordered_rgba();
                (Some(PackedTexels { width, height, texels }), None)
            }
            Source::Picture(file) | Source::Bumps(file) => {
                // The rest of the name is a path, which would make the scene's hash differ between machines.
                let name = file.name.rsplit(['/', '\\']).next().unwrap_or_default().into();
                (None, Some(PackedFile { name, bytes: file.bytes.clone(), is_bumps }))
            }
        };
        Packed { full, sampling, file }.serialize(out)
    }
}

impl<'a> Deserialize<'a> for Texture {
    fn deserialize<D: Deserializer<'a>>(input: D) -> Result<Self, D::Error> {
        let texture = match Packed::deserialize(input)? {
            Packed { file: Some(PackedFile { name, bytes, is_bumps }), sampling, .. } => {
                ImageFile::new(bytes, name).map(|file| {
                    if is_bumps { Self::of_bumps(file, sampling) } else { Self::of_file(file, sampling) }
                })
            }
            Packed { full: Some(PackedTexels { width, height, texels }), sampling, .. } => {
                let rows = texels.chunks_exact(width + 2).skip(1).take(height).map(|row| &row[1..=width]);
                Ok(Self::of_rows([width, height], rows, sampling))
            }
            Packed { .. } => Err("a texture has no texels".into()),
        };
        texture.map_err(serde::de::Error::custom)
    }
}
