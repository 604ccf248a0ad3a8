//! Writing the frames of one view, in the passes that share a file.

use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use super::batch::Batch;
use crate::budget::Budget;
use crate::cli::batch::{Input, OutputKind, View};
use crate::cli::{interrupt, terminal};
use crate::error::Result;
use crate::formats::{self, AtomicFile, Movie, PictureFormat};
use crate::picture::Picture;
use crate::render::Shot;
use crate::scene::Scene;

pub struct Sink<'a> {
    batch: &'a Batch<'a>,
    input: &'a Input,
    scene: &'a Scene,
    view: &'a View,
    /// The indices of its passes in the plan's list.
    passes: Range<usize>,
    fps: f64,
    /// Whether the call draws just one picture. Its folder is then not made, since a missing one is more likely a typo.
    is_alone: bool,
    movie: Option<Movie>,
    pictures: u64,
    latest: Option<PathBuf>,
}

impl<'a> Sink<'a> {
    /// Fails now, and not after a long render, if the file cannot be written.
    pub fn open(
        (batch, input): (&'a Batch<'a>, &'a Input),
        scene: &'a Scene,
        (view, passes): (&'a View, Range<usize>),
        (frames, fps): (RangeInclusive<u64>, f64),
        is_alone: bool,
    ) -> Result<Self> {
        let mut sink =
            Self { batch, input, scene, view, passes, fps, is_alone, movie: None, pictures: 0, latest: None };
        match batch.plan.outputs.kind {
            OutputKind::Pictures(_) => drop(AtomicFile::new(&sink.prepared_path(*frames.start())?)?),
            OutputKind::Movie => {
                let path = sink.prepared_path(0)?;
                sink.movie =
                    Some(Movie::create(&path, (frames.end() - frames.start()).saturating_add(1), fps)?);
                sink.latest = Some(path);
            }
            OutputKind::Stream | OutputKind::Raw => terminal::check_takes_bytes()?,
        }
        Ok(sink)
    }

    pub fn write(&mut self, frame: u64, shot: &Shot, budget: &Budget) -> Result<()> {
        let (passes, pictures) =
            (&self.batch.plan.passes[self.passes.clone()], &shot.pictures[self.passes.clone()]);
        let picture = &pictures[0];
        self.pictures += 1;
        match (self.batch.plan.outputs.kind, &mut self.movie) {
            (_, Some(movie)) => {
                // The frame's bytes, those of the last frame, and their encoding.
                let _claim =
                    budget.claim(picture.width() as usize, 12 * picture.height() as usize, "the movie")?;
                movie.add(picture)
            }
            (OutputKind::Pictures(format), _) => {
                let mut path = self.prepared_path(frame)?;
                if picture.report().is_partial {
                    path = path
                        .with_extension("partial")
                        .with_added_extension(path.extension().unwrap_or_default());
                }
                let mut output = AtomicFile::new(self.latest.insert(path))?;
                output.write(&if passes.len() > 1 {
                    let values = pictures.iter().map(|picture| picture.values.len()).sum();
                    let _claim = budget.claim(values, 3 * size_of::<f32>(), "the picture's file")?;
                    Picture::encode_passes(passes, pictures)
                } else {
                    picture.encode_within(format, budget)
                }?)?;
                self.counted(|| output.finish())
            }
            (OutputKind::Raw, _) => {
                if self.pictures == 1 && !self.batch.arguments.quiet {
                    let (width, height, fps) = (picture.width(), picture.height(), self.fps);
                    terminal::say(format_args!(
                        "for ffmpeg: -f rawvideo -pix_fmt rgba -s {width}x{height} -r {fps} -i -"
                    ));
                }
                let _claim =
                    budget.claim(picture.width() as usize, 4 * picture.height() as usize, "the frame")?;
                terminal::output(picture.to_rgba8())
            }
            _ => terminal::output(picture.encode_within(PictureFormat::Png, budget)?),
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
        self.batch.counts.files_written.fetch_add(1, Relaxed);
        Ok(())
    }

    fn prepared_path(&self, frame: u64) -> Result<PathBuf> {
        let path = self.batch.plan.outputs.path(
            self.input,
            self.view,
            frame,
            self.batch.plan.passes[self.passes.start],
        );
        self.batch.plan.check_not_input(&path, self.scene)?;
        let was_named_as_folder =
            self.batch.arguments.output.as_ref().is_some_and(|output| output.extension().is_none());
        if !self.is_alone || was_named_as_folder {
            formats::make_folder(path.parent().unwrap_or(Path::new("")))?;
        }
        Ok(path)
    }
}
