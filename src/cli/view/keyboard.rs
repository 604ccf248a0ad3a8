//! From the window system's keys to the viewer's, on any layout.

use std::collections::HashMap;

use winit::event::KeyEvent;
use winit::keyboard::{Key as SystemKey, NamedKey, PhysicalKey};

use crate::viewer::{Event, Key};

/// The keys that are down, and what each meant when it was pressed. Shift may have changed that by its release.
#[derive(Default)]
pub struct Keyboard(HashMap<PhysicalKey, Key>);

impl Keyboard {
    pub fn translate(&mut self, event: &KeyEvent) -> Option<Event> {
        if !event.state.is_pressed() {
            return self.0.remove(&event.physical_key).map(Event::Released);
        } else if event.repeat {
            return None;
        }
        let key = meaning(event)?;
        self.0.insert(event.physical_key, key);
        Some(Event::Pressed(key))
    }
}

fn meaning(event: &KeyEvent) -> Option<Key> {
    Some(match &event.logical_key {
        SystemKey::Character(text) => match event.physical_key {
            PhysicalKey::Code(code) => Key::of_character(text.chars().next()?, &format!("{code:?}")),
            PhysicalKey::Unidentified(_) => Key::Character(text.chars().next()?),
        },
        SystemKey::Named(NamedKey::Space) => Key::Character(' '),
        SystemKey::Named(NamedKey::Escape) => Key::Escape,
        SystemKey::Named(NamedKey::Tab) => Key::Tab,
        SystemKey::Named(NamedKey::Delete | NamedKey::Backspace) => Key::Delete,
        SystemKey::Named(NamedKey::F1) => Key::F1,
        SystemKey::Named(NamedKey::ArrowUp) => Key::Up,
        SystemKey::Named(NamedKey::ArrowDown) => Key::Down,
        SystemKey::Named(NamedKey::ArrowLeft) => Key::Left,
        SystemKey::Named(NamedKey::ArrowRight) => Key::Right,
        SystemKey::Named(NamedKey::Shift) => Key::Shift,
        SystemKey::Named(NamedKey::Control | NamedKey::Super) => Key::Control,
        _ => return None,
    })
}
