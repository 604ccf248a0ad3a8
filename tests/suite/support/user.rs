//! Someone at a viewer, with a clock of their own.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use rushlight::viewer::{Command, Event, Helper, Key, Request, Viewer};
use rushlight::{Picture, Result, Settings};

pub const SIZE: (u32, u32) = (320, 200);

pub struct User {
    pub viewer: Viewer,
    microseconds: AtomicU64,
    /// How many of them pass at each look at the clock, which is how slow drawing seems.
    pub slowness: u64,
    pub helpers: Vec<Helper>,
    /// How many those have carried out.
    pub orders: usize,
}

impl User {
    pub fn at(open: impl FnOnce(Settings) -> Result<Viewer>) -> Self {
        let mut viewer = open(Settings::default().threads(1)).unwrap();
        viewer.handle(Event::Resized { width: SIZE.0, height: SIZE.1, scale: 1.0 });
        let mut user =
            Self { viewer, microseconds: AtomicU64::new(0), slowness: 0, helpers: Vec::new(), orders: 0 };
        user.update();
        user
    }

    /// `;` also ends a line.
    pub fn reading(text: &str) -> Self {
        Self::at(|settings| {
            Viewer::from_files("scene", [("scene", text.replace(';', "\n").as_bytes())], settings)
        })
    }

    pub fn update(&mut self) -> bool {
        let (time, slowness) = (&self.microseconds, self.slowness);
        let has_changed =
            self.viewer.update(|| Duration::from_micros(time.fetch_add(slowness, Relaxed)), || false);
        for (number, helper) in self.helpers.iter_mut().enumerate() {
            if let Some((ticket, order)) = self.viewer.next_order(number) {
                self.viewer.deliver(ticket, &helper.draw(&order).unwrap());
                self.orders += 1;
            }
        }
        has_changed
    }

    /// Updates whenever that is due, and returns how many new frames there were.
    pub fn wait(&mut self, seconds: f64) -> usize {
        let (end, mut frames) =
            (*self.microseconds.get_mut() + (seconds * 1e6) as u64, usize::from(self.update()));
        while let Some(due) =
            self.viewer.next_update().map(|due| due.as_micros() as u64 + 1).filter(|&due| due <= end)
        {
            self.microseconds.fetch_max(due, Relaxed);
            frames += usize::from(self.update());
        }
        self.microseconds.fetch_max(end, Relaxed);
        frames
    }

    /// The frame once it is finished and every message has gone.
    pub fn sees(&mut self) -> Vec<u8> {
        self.wait(11.0);
        self.viewer.frame().to_vec()
    }

    pub fn tap(&mut self, key: Key) {
        self.holding(key, |_| {});
    }

    pub fn types(&mut self, letters: &str) {
        letters.chars().for_each(|letter| self.tap(Key::Character(letter)));
    }

    pub fn types_with_control(&mut self, letters: &str) {
        self.holding(Key::Control, |user| user.types(letters));
    }

    pub fn holding(&mut self, key: Key, meanwhile: impl FnOnce(&mut Self)) {
        self.viewer.handle(Event::Pressed(key));
        meanwhile(self);
        self.viewer.handle(Event::Released(key));
    }

    pub fn points(&mut self, x: f64, y: f64) {
        self.viewer.handle(Event::Moved([x, y]));
    }

    pub fn clicks(&mut self, x: f64, y: f64) {
        self.points(x, y);
        self.tap(Key::LeftButton);
    }

    pub fn drags(&mut self, button: Key, from: [f64; 2], to: [f64; 2]) {
        self.points(from[0], from[1]);
        self.holding(button, |user| user.points(to[0], to[1]));
    }

    pub fn commands(&mut self, command: Command) {
        self.viewer.handle(Event::Commanded(command));
    }

    pub fn exported(&mut self) -> Picture {
        self.commands(Command::Export);
        self.wait(1.0);
        let Some(Request::Download { name, bytes }) = self.viewer.next_request() else {
            panic!("nothing came")
        };
        Picture::from_file(&name, &bytes).unwrap()
    }

    pub fn has_quit(&mut self) -> bool {
        self.viewer.next_request() == Some(Request::Quit)
    }

    pub fn text(&self) -> String {
        self.viewer.text().unwrap()
    }
}
