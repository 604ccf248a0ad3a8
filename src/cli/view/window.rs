//! The desktop window: it passes events on, and shows the latest frame.

use std::error::Error;
use std::num::NonZero;
use std::rc::Rc;

use arboard::Clipboard;
use softbuffer::{Context, Surface};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowId};

use super::events::translate;
use super::keyboard::Keyboard;
use super::worker::{Link, News};
use crate::cli::status::SUCCESS;
use crate::cli::terminal;
use crate::viewer::Event;

/// A new window fits within this, and within most of its screen.
const LARGEST: [f64; 2] = [1280.0, 800.0];

pub struct Shell {
    link: Link,
    wanted_size: (u32, u32),
    surface: Option<Surface<Rc<Window>, Rc<Window>>>,
    title: String,
    is_dragging: bool,
    is_hidden: bool,
    keyboard: Keyboard,
    /// On X11, what was copied lasts only as long as this does.
    clipboard: Option<Clipboard>,
    /// The exit status, or why the window had to close.
    pub outcome: Result<u8, Box<dyn Error>>,
}

impl Shell {
    pub fn new(link: Link, wanted_size: (u32, u32)) -> Self {
        Self {
            link,
            wanted_size,
            surface: None,
            title: "Rushlight".into(),
            is_dragging: false,
            is_hidden: false,
            keyboard: Keyboard::default(),
            clipboard: None,
            outcome: Ok(SUCCESS),
        }
    }

    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Box<dyn Error>> {
        let screen = event_loop
            .available_monitors()
            .next()
            .map(|screen| screen.size().to_logical::<f64>(screen.scale_factor()));
        let room = screen.map_or(LARGEST, |screen| {
            [LARGEST[0].min(screen.width * 0.9), LARGEST[1].min(screen.height * 0.9)]
        });
        let (width, height) = (f64::from(self.wanted_size.0), f64::from(self.wanted_size.1));
        let shrink = (room[0] / width).min(room[1] / height).min(1.0);
        let size = LogicalSize::new((width * shrink).max(160.0), (height * shrink).max(120.0));
        let window = Rc::new(
            event_loop
                .create_window(Window::default_attributes().with_title(&self.title).with_inner_size(size))?,
        );
        self.surface = Some(Surface::new(&Context::new(window.clone())?, window)?);
        self.send_size();
        Ok(())
    }

    fn send_size(&self) {
        if let Some(window) = self.surface.as_ref().map(Surface::window) {
            let size = window.inner_size();
            self.link.send(
                Event::Resized { width: size.width, height: size.height, scale: window.scale_factor() },
                true,
            );
        }
    }

    fn present(&mut self) -> Result<(), Box<dyn Error>> {
        let (frame, Some(surface)) = (self.link.frame(), &mut self.surface) else { return Ok(()) };
        // Wayland wants a buffer of the window's own size, even while the frame for that is still on its way.
        let size = surface.window().inner_size();
        let (Some(width), Some(height), 1..) =
            (NonZero::new(size.width), NonZero::new(size.height), frame.size.0)
        else {
            return Ok(());
        };
        if self.title != frame.title {
            self.title.clone_from(&frame.title);
            surface.window().set_title(&self.title);
        }
        surface.resize(width, height)?;
        // On Wayland the next redraw then waits until this one has been seen.
        surface.window().pre_present_notify();
        let (mut buffer, mut lines) = (surface.buffer_mut()?, frame.pixels.chunks(frame.size.0 as usize));
        for row in buffer.chunks_mut(size.width as usize) {
            let line = lines.next().unwrap_or_default();
            let (drawn, bare) = row.split_at_mut(line.len().min(row.len()));
            drawn.copy_from_slice(&line[..drawn.len()]);
            bare.fill(0);
        }
        drop(frame);
        Ok(buffer.present()?)
    }

    /// It is printed too, since some desktops let no clipboard be set in this way.
    fn copy(&mut self, text: &str) {
        terminal::say(text);
        self.clipboard = self.clipboard.take().or_else(|| Clipboard::new().ok());
        if self.clipboard.as_mut().is_none_or(|clipboard| clipboard.set_text(text).is_err()) {
            terminal::say("the clipboard cannot be reached, so copy that line from here");
        }
    }

    fn close_on_failure(&mut self, event_loop: &ActiveEventLoop, outcome: Result<(), Box<dyn Error>>) {
        if let Err(cause) = outcome {
            self.outcome = Err(cause);
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<News> for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let outcome = self.open(event_loop);
        self.close_on_failure(event_loop, outcome);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, news: News) {
        match news {
            News::Frame => self.surface.iter().for_each(|surface| surface.window().request_redraw()),
            News::Copy(text) => self.copy(&text),
            News::Ended(status) => {
                self.outcome = status.ok_or("the viewer stopped".into());
                event_loop.exit();
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::Occluded(is_hidden) => {
                self.is_hidden = is_hidden;
                self.surface.iter().for_each(|surface| surface.window().request_redraw());
            }
            WindowEvent::RedrawRequested if !self.is_hidden => {
                let outcome = self.present();
                self.link.note_shown();
                self.close_on_failure(event_loop, outcome);
            }
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } => self.send_size(),
            WindowEvent::MouseInput { state, .. } => self.is_dragging = state.is_pressed(),
            WindowEvent::Destroyed => event_loop.exit(),
            _ => {}
        }
        if let Some(event) = translate(&event, &mut self.keyboard) {
            self.link.send(event, self.is_dragging || !matches!(event, Event::Moved(_)));
        }
    }
}
