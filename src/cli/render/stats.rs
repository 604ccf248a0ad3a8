//! The counts and times of one input.

use std::path::Path;
use std::time::{Duration, Instant};

use crate::cli::terminal;
use crate::picture::{Picture, Report};
use crate::scene::Scene;
use crate::settings::Settings;

pub struct Stats {
    pub started: Instant,
    pub read: Duration,
    drawing: Duration,
    pictures: u64,
    rays: u64,
    /// The latest picture's size and report.
    size: (u32, u32),
    report: Report,
}

impl Stats {
    pub fn start() -> Self {
        let (read, drawing, pictures, rays, size, report) = Default::default();
        Self { started: Instant::now(), read, drawing, pictures, rays, size, report }
    }

    pub fn add(&mut self, picture: &Picture, time: Duration) {
        (self.size, self.report) = ((picture.width(), picture.height()), picture.report().clone());
        self.drawing += time;
        self.pictures += 1;
        self.rays += self.report.rays;
    }

    pub fn is_partial(&self) -> bool {
        self.report.is_partial
    }

    pub fn announce(&self, path: &Path) {
        let ((width, height), seconds) = (self.size, self.started.elapsed().as_secs_f64());
        terminal::say(format_args!(
            "wrote {} ({width}x{height}{}) in {seconds:.2} s",
            path.display(),
            self.count()
        ));
    }

    pub fn show(&self, scene: &Scene, settings: &Settings) {
        let writing = self.started.elapsed().saturating_sub(self.read + self.drawing);
        let [read, render, write] = [self.read, self.drawing, writing].map(|time| time.as_secs_f64() * 1e3);
        let (info, report, rate) = (scene.info(), &self.report, self.rays as f64 / render / 1e3);
        terminal::say(format_args!(
            "scene    {} triangles, {} primitives\n\
             picture  {}x{}, {} samples{}\n\
             machine  {} threads, {}{}\n\
             rays     {} ({rate:.1} million a second)\n\
             time     read {read:.1} ms, render {render:.1} ms, write {write:.1} ms",
            info.triangles,
            info.primitives,
            self.size.0,
            self.size.1,
            report.samples,
            self.count(),
            report.threads,
            settings.simd.concrete(),
            report.adapter.as_ref().map_or(String::new(), |name| format!(", drawn on {name}")),
            self.rays,
        ));
    }

    fn count(&self) -> String {
        if self.pictures > 1 { format!(", {} pictures", self.pictures) } else { String::new() }
    }
}
