//! What a user can ask of the viewer, by a key or by a shell's own buttons.

use super::interaction::Mode;
use super::key::Key;
use crate::settings::Engine;

/// Something to do. One that does not apply to the scene on show does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// Write the scene's file.
    Save,
    /// Write a PNG of the view.
    Export,
    /// Take the last edit back.
    Undo,
    /// Make it again.
    Redo,
    /// Stop or resume the animation.
    TogglePause,
    /// Show or hide the frame time.
    ToggleFrameTime,
    /// Show or hide the marks of the lights.
    ToggleLights,
    /// Draw with this engine, and leave the depth view.
    UseEngine(Engine),
    /// Switch back-face culling.
    ToggleCulling,
    /// Switch the depth view.
    ToggleDepth,
    /// Switch whether the finished path-traced picture is denoised.
    ToggleDenoising,
    /// Bring everything into view.
    FrameAll,
    /// Write the view into the scene's text.
    KeepView,
    /// Ask the shell to [copy](super::Request::Copy) the view as flags of `rushlight render`.
    CopyView,
    /// Select everything, or nothing if something is selected.
    SelectAll,
    /// Let the pointer move the selection.
    Move,
    /// Let it rotate the selection.
    Rotate,
    /// Let it scale the selection.
    Scale,
    /// Copy the selection, and select the copy.
    Duplicate,
    /// Remove the selection.
    Delete,
    /// Switch between a stage's ray diagram and its lit picture.
    ToggleRays,
    /// Add the light that the pointer carries to the stage.
    LeaveLight,
    /// Give a stage's light a random colour.
    RecolourLight,
    /// Give a starfield another seed.
    NewStars,
}

impl Command {
    pub(super) fn of_key(key: Key, mode: Mode) -> Option<Self> {
        let Key::Character(character) = key else { return (key == Key::Delete).then_some(Self::Delete) };
        Some(match (character, mode) {
            (' ', _) => Self::TogglePause,
            ('e', _) => Self::Export,
            ('p', _) => Self::ToggleFrameTime,
            ('r', Mode::Stars) => Self::NewStars,
            (_, Mode::Stars) => return None,
            ('m', _) => Self::ToggleLights,
            ('d', _) => Self::Duplicate,
            ('f', _) => Self::FrameAll,
            ('k', _) => Self::KeepView,
            ('1'..='9', Mode::World) => Self::UseEngine(*Engine::ALL.get(character as usize - '1' as usize)?),
            ('s', Mode::World) => Self::Save,
            ('c', Mode::World) => Self::ToggleCulling,
            ('z', Mode::World) => Self::ToggleDepth,
            ('n', Mode::World) => Self::ToggleDenoising,
            ('a', Mode::World) => Self::SelectAll,
            ('g', Mode::World) => Self::Move,
            ('r', Mode::World) => Self::Rotate,
            ('t', Mode::World) => Self::Scale,
            ('v', Mode::Diagram | Mode::Lit) => Self::ToggleRays,
            ('l', Mode::Lit) => Self::LeaveLight,
            ('r', Mode::Lit) => Self::RecolourLight,
            _ => return None,
        })
    }

    pub(super) fn of_key_with_control(key: char, is_shifted: bool) -> Option<Self> {
        Some(match key {
            's' => Self::Save,
            'c' => Self::CopyView,
            'z' if !is_shifted => Self::Undo,
            'z' | 'y' => Self::Redo,
            _ => return None,
        })
    }
}

/// Keys or gestures, and what they do.
pub type Bindings = &'static [(&'static str, &'static str)];

/// What the help lists, but for the keys that only a window has.
pub fn bindings_of(mode: Mode) -> [Bindings; 3] {
    const EDITING: Bindings = &[
        ("D, Delete", "duplicate, delete the selection"),
        ("M", "mark the lights"),
        ("F, K", "frame everything, keep the view"),
    ];
    const EVERYWHERE: Bindings = &[
        ("Ctrl-Z, Ctrl-Y", "undo, redo"),
        ("Ctrl-S, E", "save the scene, export the picture"),
        ("Space, P", "pause, show the frame time"),
    ];
    let own: Bindings = match mode {
        Mode::World => &[
            ("Drag, right-drag", "orbit, pan; the wheel zooms"),
            ("Middle button", "look; fly with W A S D, Space, Ctrl"),
            ("1, 2, 3", "raster, whitted, path"),
            ("C, Z, N", "culling, depth view, denoising"),
            ("Click, Shift, A", "select, add, all or none"),
            ("G, R, T", "move, rotate, scale; then X Y Z"),
            ("Ctrl-C", "copy the view as flags"),
        ],
        Mode::Diagram => &[
            ("Drag", "move the light or an occluder"),
            ("Right-drag, wheel", "pan, zoom"),
            ("+, -", "more and fewer rays"),
            ("V", "draw it lit"),
        ],
        Mode::Lit => &[
            ("Pointer, L", "carry a light, leave it there"),
            ("Click, drag", "select a thing, then move it"),
            ("Right-drag, wheel", "pan, zoom"),
            ("Arrows", "the light's height and radius"),
            ("Q W, A S, Z X", "constant, linear, quadratic falloff"),
            ("R, V", "a random colour, the ray diagram"),
        ],
        Mode::Stars => &[("Up, Down", "speed"), ("+, -", "more and fewer stars"), ("R", "new stars")],
    };
    [own, if mode == Mode::Stars { &[] } else { EDITING }, EVERYWHERE]
}
