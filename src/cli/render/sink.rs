//! Writing the frames of one view.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use super::outputs::Kind;
use super::task::Task;
use super::views::View;
use crate::cli::{interrupt, terminal};
use crate::error::{Error, Result};
use crate::formats::{self, Draft, Movie, PictureFormat};
use crate::picture::Picture;
use crate::scene::Scene;

pub struct Sink<'a> {
    task: &'a Task<'a>,
    scene: &'a Scene,
    view: &'a View,
    fps: f64,
    /// Whether the call draws just one picture. Its folder is then not made, since a missing one is more likely a slip.
    is_alone: bool,
    movie: Option<Movie>,
    pictures: u64,
    latest: Option<PathBuf>,
}

impl<'a> Sink<'a> {
    /// It finds out now, and not after a long render, whether it can write.
    pub fn open(
        task: &'a Task<'a>,
        scene: &'a Scene,
        view: &'a View,
        (frames, fps): (RangeInclusive<u64>, f64),
        is_alone: bool,
    ) -> Result<Self> {
        let mut sink = Self { task, scene, view, fps, is_alone, movie: None, pictures: 0, latest: None };
        match task.batch.outputs.kind {
            Kind::Pictures(_) => drop(Draft::new(&sink.prepared_path(*frames.start())?)?),
            Kind::Movie => {
                let path = sink.prepared_path(0)?;
                sink.movie =
                    Some(Movie::create(&path, (frames.end() - frames.start()).saturating_add(1), fps)?);
                sink.latest = Some(path);
            }
            Kind::Stream | Kind::Raw => {}
        }
        Ok(sink)
    }

    pub fn write(&mut self, frame: u64, picture: &Picture) -> Result<()> {
        self.pictures += 1;
        match (self.task.batch.outputs.kind, &mut self.movie) {
            (_, Some(movie)) => movie.add(picture),
            (Kind::Pictures(format), _) => {
                let mut path = self.prepared_path(frame)?;
                if picture.report().is_partial {
                    path = path
                        .with_extension("partial")
                        .with_added_extension(path.extension().unwrap_or_default());
                }
                let mut draft = Draft::new(self.latest.insert(path))?;
                draft.write(&picture.encode(format)?)?;
                self.counted(|| draft.finish())
            }
            (Kind::Raw, _) => {
                if self.pictures == 1 && !self.task.batch.arguments.quiet {
                    let (width, height, fps) = (picture.width(), picture.height(), self.fps);
                    terminal::say(format_args!(
                        "for ffmpeg: -f rawvideo -pix_fmt rgba -s {width}x{height} -r {fps} -i -"
                    ));
                }
                terminal::output(picture.to_rgba8())
            }
            _ => terminal::output(picture.encode(PictureFormat::Png)?),
        }
    }

    /// The file that it wrote, if that was just one.
    pub fn finish(mut self) -> Result<Option<PathBuf>> {
        match self.movie.take() {
            Some(movie) => self.counted(|| movie.finish()).map(|()| self.latest),
            None => Ok(self.latest.filter(|_| self.pictures == 1)),
        }
    }

    fn counted(&self, finish: impl FnOnce() -> Result<()>) -> Result<()> {
        interrupt::shielded(finish)?;
        self.task.batch.counts.written.fetch_add(1, Relaxed);
        Ok(())
    }

    fn prepared_path(&self, frame: u64) -> Result<PathBuf> {
        let path = self.task.batch.outputs.path(self.task.input, self.view, frame);
        let real = path.canonicalize().ok();
        let is_output = |file: &PathBuf| real.is_some() && file.canonicalize().ok() == real;
        if let Some(number) = self.scene.files().iter().position(is_output) {
            let what = if number == 0 { "the input" } else { "a file that the input uses" };
            return Err(Error::settings(format!("{} is {what}; name another output", path.display())));
        }
        let was_named_as_folder =
            self.task.batch.arguments.output.as_ref().is_some_and(|output| output.extension().is_none());
        if !self.is_alone || was_named_as_folder {
            formats::make_folder(path.parent().unwrap_or(Path::new("")))?;
        }
        Ok(path)
    }
}
