//! From the window system's events to the viewer's.

use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};

use super::keyboard::Keyboard;
use crate::viewer::{Event, Key};

/// How far a touch pad scrolls for one click of a wheel.
const PIXELS_A_CLICK: f64 = 60.0;

pub fn translate(event: &WindowEvent, keyboard: &mut Keyboard) -> Option<Event> {
    let with = |state: &ElementState, key| {
        if state.is_pressed() { Event::Pressed(key) } else { Event::Released(key) }
    };
    Some(match event {
        WindowEvent::CloseRequested => Event::Closed,
        WindowEvent::Focused(false) => Event::Unfocused,
        WindowEvent::CursorLeft { .. } => Event::Left,
        WindowEvent::CursorMoved { position, .. } => Event::Moved([position.x, position.y]),
        WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, clicks), .. } => {
            Event::Scrolled((*clicks).into())
        }
        WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(by), .. } => {
            Event::Scrolled(by.y / PIXELS_A_CLICK)
        }
        WindowEvent::PinchGesture { delta, .. } => Event::Scrolled(delta * 8.0),
        WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => with(state, Key::LeftButton),
        WindowEvent::MouseInput { state, button: MouseButton::Middle, .. } => with(state, Key::MiddleButton),
        WindowEvent::MouseInput { state, button: MouseButton::Right, .. } => with(state, Key::RightButton),
        // Keys that were already down when the window got the focus were meant for another.
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => keyboard.translate(event)?,
        _ => return None,
    })
}
