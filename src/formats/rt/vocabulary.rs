//! The names of blocks, and the keys that each takes.

use crate::formats::text::Word;

const SPELLINGS: [[&str; 2]; 2] = [["COLOUR", "COLOR"], ["REGULARISE", "REGULARIZE"]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Globals,
    Camera,
    Light,
    Material,
    Primitive,
    Object,
    Starfield,
    Stage,
    Sprite,
    Occluder,
    TileMap,
    Viewer,
    /// A LIGHT in a file that has a STAGE.
    StageLight,
}

impl Kind {
    /// The keys whose value is a path.
    pub const FILE_KEYS: [&str; 5] = ["FILE", "TEXTURE", "NORMALMAP", "EMISSIONMAP", "ENVIRONMENT"];

    const OF_WORLD: [Self; 6] =
        [Self::Camera, Self::Light, Self::Material, Self::Primitive, Self::Object, Self::Starfield];
    const OF_STAGE: [Self; 7] = [
        Self::Stage,
        Self::Sprite,
        Self::Occluder,
        Self::TileMap,
        Self::Viewer,
        Self::StageLight,
        Self::Starfield,
    ];

    /// The blocks that a scene of this sort can have.
    pub fn blocks(is_stage: bool) -> &'static [Self] {
        if is_stage { &Self::OF_STAGE } else { &Self::OF_WORLD }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Globals => "the global settings",
            Self::Camera => "CAMERA",
            Self::Light | Self::StageLight => "LIGHT",
            Self::Stage => "STAGE",
            Self::Sprite => "SPRITE",
            Self::Occluder => "OCCLUDER",
            Self::TileMap => "TILEMAP",
            Self::Viewer => "VIEWER",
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
                "DENOISE",
                "CLAMP",
                "REGULARISE",
                "FPS",
                "ENVIRONMENT",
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
                "ROUGHNESS",
                "METALLIC",
                "DIFFUSE_TRANSMISSION",
                "DIFFUSE_TRANSMISSION_COLOUR",
                "DISPERSION",
                "ANISOTROPY",
                "ANISOTROPY_ROTATION",
                "IRIDESCENCE",
                "IRIDESCENCE_IOR",
                "IRIDESCENCE_THICKNESS",
                "SHADOW_CATCHER",
                "TEXTURE",
                "NORMALMAP",
                "REPEAT",
            ],
            Self::Primitive => {
                &["TYPE", "LOC", "DIR", "NORMAL", "RADIUS", "ANGLE", "LIMIT", "SIZE", "ROTATE", "MATERIAL"]
            }
            Self::Object => &["FILE", "LOC", "ROTATE", "SCALE", "SPIN", "MATERIAL"],
            Self::Starfield => &["COUNT", "SPEED", "SEED", "FAR", "NEAR", "BACKGROUND", "RADIUS", "STREAK"],
            Self::Stage => &["COLOUR", "AMBIENT", "RAYS", "OFFSET", "ZOOM", "ROTATE", "SNAP"],
            Self::Sprite => &[
                "FILE",
                "NORMALMAP",
                "GREEN",
                "LOC",
                "SIZE",
                "REPEAT",
                "ROTATE",
                "FLIP",
                "FILTER",
                "UNLIT",
                "SHADOW",
                "HEIGHT",
                "DEPTH",
                "LAYER",
                "RECT",
                "FRAMES",
                "RATE",
                "TINT",
                "OPACITY",
                "BLEND",
                "EMISSIONMAP",
                "GLOSS",
            ],
            Self::Occluder => {
                &["TYPE", "LOC", "RADIUS", "POINTS", "COLOUR", "HEIGHT", "TINT", "LAYER", "DEPTH"]
            }
            Self::TileMap => {
                &["FILE", "LOC", "LAYER", "TINT", "OPACITY", "UNLIT", "GLOSS", "SHADOW", "DEPTH"]
            }
            Self::Viewer => &["LOC", "RANGE", "IGNORE"],
            Self::StageLight => &[
                "LOC",
                "COLOUR",
                "INTENSITY",
                "RADIUS",
                "FALLOFF",
                "SIZE",
                "DIR",
                "ANGLE",
                "SUN",
                "TEXTURE",
                "SHADOW",
                "LAYERS",
                "IGNORE",
            ],
        }
    }

    /// The key that `word` spells in this block.
    pub fn key(self, word: Word<'_>) -> Option<&'static str> {
        self.keys()
            .iter()
            .copied()
            .find(|&key| word.is(key) || SPELLINGS.iter().any(|&[ours, other]| key == ours && word.is(other)))
    }
}
