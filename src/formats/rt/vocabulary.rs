//! The names of blocks, and the keys that each takes.

use crate::formats::text::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Globals,
    Camera,
    Light,
    Material,
    Primitive,
    Object,
    Starfield,
}

impl Kind {
    pub const BLOCKS: [Self; 6] =
        [Self::Camera, Self::Light, Self::Material, Self::Primitive, Self::Object, Self::Starfield];

    pub fn name(self) -> &'static str {
        match self {
            Self::Globals => "the global settings",
            Self::Camera => "CAMERA",
            Self::Light => "LIGHT",
            Self::Material => "MATERIAL",
            Self::Primitive => "PRIMITIVE",
            Self::Object => "OBJECT",
            Self::Starfield => "STARFIELD",
        }
    }

    pub fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Globals => &[
                "MAXDEPTH",
                "RENDER",
                "SUPER",
                "BACKGROUND",
                "AMBIENT",
                "SHADING",
                "CULL",
                "SHADOWS",
                "ENGINE",
                "FPS",
            ],
            Self::Camera => &["LOC", "DIR", "UP", "APERTURE", "FOV", "ORTHO"],
            Self::Light => &["TYPE", "LOC", "DIR", "COLOUR", "INTENSITY", "HALF", "ANGLE", "SIZE"],
            Self::Material => &[
                "NAME",
                "DIFFUSE",
                "SPECULAR",
                "EMIT",
                "REFLECT",
                "REFRACT",
                "IOR",
                "TEXTURE",
                "NORMALMAP",
                "REPEAT",
            ],
            Self::Primitive => {
                &["TYPE", "LOC", "DIR", "NORMAL", "RADIUS", "ANGLE", "LIMIT", "SIZE", "ROTATE", "MATERIAL"]
            }
            Self::Object => &["FILE", "LOC", "ROTATE", "SCALE", "SPIN", "MATERIAL"],
            Self::Starfield => &["COUNT", "SPEED", "SEED", "FAR", "NEAR", "BACKGROUND", "RADIUS", "STREAK"],
        }
    }

    /// The key that `word` spells in this block.
    pub fn key(self, word: Word<'_>) -> Option<&'static str> {
        self.keys().iter().copied().find(|&key| word.is(key) || key == "COLOUR" && word.is("COLOR"))
    }
}
