//! The names of blocks, and the keys that each takes.

use crate::formats::text::{Word, Words};

const SPELLINGS: [[&str; 2]; 3] =
    [["COLOUR", "COLOR"], ["PATTERN_COLOUR", "PATTERN_COLOR"], ["REGULARISE", "REGULARIZE"]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Globals,
    Camera,
    Light,
    Material,
    Primitive,
    Object,
    Group,
    Union,
    Intersection,
    Difference,
    Use,
    Fog,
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
    const OF_WORLD: [Self; 12] = [
        Self::Camera,
        Self::Light,
        Self::Material,
        Self::Primitive,
        Self::Object,
        Self::Group,
        Self::Union,
        Self::Intersection,
        Self::Difference,
        Self::Use,
        Self::Fog,
        Self::Starfield,
    ];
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

    /// The block that a line starts. Its word stands alone, but for USE, which has a name after it.
    pub fn opened_by((first, rest): (Word<'_>, Words<'_>), is_stage: bool) -> Option<Self> {
        let kind = *Self::blocks(is_stage).iter().find(|kind| first.is(kind.name()))?;
        (rest.values().next().is_some() == (kind == Self::Use)).then_some(kind)
    }

    /// Whether it has members, and an END.
    pub fn is_group(self) -> bool {
        matches!(self, Self::Group | Self::Union | Self::Intersection | Self::Difference)
    }

    /// Whether a group can hold it.
    pub fn is_member(self) -> bool {
        self.is_group() || matches!(self, Self::Light | Self::Primitive | Self::Object | Self::Use)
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
            Self::Group => "GROUP",
            Self::Union => "UNION",
            Self::Intersection => "INTERSECTION",
            Self::Difference => "DIFFERENCE",
            Self::Use => "USE",
            Self::Fog => "FOG",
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
                "FILTER",
                "PATTERN",
                "PATTERN_COLOUR",
                "PATTERN_ROUGHNESS",
                "PATTERN_SIZE",
                "PATTERN_ROTATE",
                "PATTERN_LOC",
                "BUMP",
                "TURBULENCE",
            ],
            Self::Primitive => &[
                "TYPE", "LOC", "DIR", "NORMAL", "RADIUS", "ANGLE", "LIMIT", "SIZE", "ROTATE", "MATERIAL",
                "SCALE", "SPIN", "CAPS", "TUBE", "ROUND", "POINTS", "SMOOTH",
            ],
            Self::Object => &["FILE", "LOC", "ROTATE", "SCALE", "SPIN", "MATERIAL"],
            Self::Group | Self::Union | Self::Intersection | Self::Difference => {
                &["NAME", "LOC", "ROTATE", "SCALE", "SPIN", "MATERIAL", "HIDDEN"]
            }
            Self::Use => &["USE", "LOC", "ROTATE", "SCALE", "SPIN", "MATERIAL"],
            Self::Fog => &["COLOUR", "DISTANCE", "HEIGHT", "BASE", "SCATTER"],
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

/// Whether a key's value is a path.
pub fn takes_path(key: Word<'_>) -> bool {
    ["FILE", "TEXTURE", "NORMALMAP", "EMISSIONMAP", "ENVIRONMENT"].iter().any(|name| key.is(name))
}

/// Whether a key's value is a path or a name, and so no expression.
pub fn takes_name(key: Word<'_>) -> bool {
    takes_path(key) || ["NAME", "MATERIAL", "USE"].iter().any(|name| key.is(name))
}

/// Each block of a stage or of a 3D scene, with its keys. The global settings come first, with no name.
pub fn vocabulary(is_stage: bool) -> impl Iterator<Item = (&'static str, &'static [&'static str])> {
    let blocks = Kind::blocks(is_stage).iter().map(|kind| (kind.name(), kind.keys()));
    [("", Kind::Globals.keys())].into_iter().chain(blocks)
}
