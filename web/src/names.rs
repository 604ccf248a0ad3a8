//! The page's names for keys and commands.

use rushlight::Engine;
use rushlight::viewer::{Command, Key};

/// `name` and `code` are a `KeyboardEvent`'s, or the name is `Button` and a `PointerEvent`'s `button`.
pub fn key(name: &str, code: &str) -> Option<Key> {
    Some(match name {
        "Escape" => Key::Escape,
        "Delete" | "Backspace" => Key::Delete,
        "ArrowUp" => Key::Up,
        "ArrowDown" => Key::Down,
        "ArrowLeft" => Key::Left,
        "ArrowRight" => Key::Right,
        "Shift" => Key::Shift,
        "Control" | "Meta" => Key::Control,
        "Button0" => Key::LeftButton,
        "Button1" => Key::MiddleButton,
        "Button2" => Key::RightButton,
        _ => Key::of_character(name.parse().ok()?, code),
    })
}

/// Each is the id of a button.
pub fn command(name: &str) -> Option<Command> {
    Some(match name {
        "save" => Command::Save,
        "export" => Command::Export,
        "undo" => Command::Undo,
        "redo" => Command::Redo,
        "paused" => Command::TogglePause,
        "lights" => Command::ToggleLights,
        "raster" => Command::UseEngine(Engine::Raster),
        "whitted" => Command::UseEngine(Engine::Whitted),
        "path" => Command::UseEngine(Engine::Path),
        "cull" => Command::ToggleCulling,
        "depth" => Command::ToggleDepth,
        "denoise" => Command::ToggleDenoising,
        "frame" => Command::FrameAll,
        "keep" => Command::KeepView,
        "copy" => Command::CopyView,
        "move" => Command::Move,
        "rotate" => Command::Rotate,
        "scale" => Command::Scale,
        "duplicate" => Command::Duplicate,
        "delete" => Command::Delete,
        "diagram" => Command::ToggleRays,
        "leave" => Command::LeaveLight,
        "reseed" => Command::NewStars,
        _ => return None,
    })
}
