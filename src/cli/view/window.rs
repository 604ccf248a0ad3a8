//! The desktop window: it passes events on, and shows the latest frame.

use std::error::Error;
use std::num::NonZero;
use std::rc::Rc;

use softbuffer::{Context, Surface};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowId};

use super::events::translate;
use super::keyboard::Keyboard;
use super::worker::{Link, News};
use crate::viewer::Event;

/// A new window fits within this, and within most of its screen.
const LARGEST: [f64; 2] = [1280.0, 800.0];

pub struct Shell {
    link: Link,
    wanted_size: (u32, u32),
    surface: Option<Surface<Rc<Window>, Rc<Window>>>,
    title: String,
    is_dragging: bool,
    keyboard: Keyboard,
    /// Why the window had to close.
    pub fault: Option<Box<dyn Error>>,
}

impl Shell {
    pub fn new(link: Link, wanted_size: (u32, u32)) -> Self {
        Self {
            link,
            wanted_size,
            surface: None,
            title: "Rushlight".into(),
            is_dragging: false,
            keyboard: Keyboard::default(),
            fault: None,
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
        let frame = self.link.frame();
        let (Some(surface), Some(width), Some(height)) =
            (&mut self.surface, NonZero::new(frame.size.0), NonZero::new(frame.size.1))
        else {
            return Ok(());
        };
        if self.title != frame.title {
            self.title.clone_from(&frame.title);
            surface.window().set_title(&self.title);
        }
        surface.resize(width, height)?;
        let mut buffer = surface.buffer_mut()?;
        buffer.copy_from_slice(&frame.pixels);
        drop(frame);
        Ok(buffer.present()?)
    }

    fn close_on_failure(&mut self, event_loop: &ActiveEventLoop, outcome: Result<(), Box<dyn Error>>) {
        if let Err(cause) = outcome {
            self.fault = Some(cause);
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
            News::Ended { is_orderly: true } => event_loop.exit(),
            News::Ended { is_orderly: false } => {
                self.close_on_failure(event_loop, Err("the viewer stopped".into()))
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::RedrawRequested => {
                let outcome = self.present();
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
