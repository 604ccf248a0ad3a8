//! GIF, APNG and animated WebP, written frame by frame.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;

use super::atomic_file::AtomicFile;
use super::{Attempt, PictureFormat, extension, palette, webp};
use crate::error::{Diagnostic, Error, ErrorKind, Result};
use crate::limits;
use crate::picture::Picture;

/// An animated file that loops. No frame is kept in memory, and the file appears only at [`finish`](Self::finish).
///
/// ```
/// use rushlight::{Movie, Renderer, Scene, Settings};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("cube.gif");
/// let (scene, mut renderer) = (Scene::open("demo:cube")?, Renderer::new());
/// let mut movie = Movie::create(path, 12, 25.0)?;
/// for frame in 0..12 {
///     movie.add(&renderer.render(&scene, &Settings::default().size(80, 60).turntable(12).frame(frame))?)?;
/// }
/// movie.finish()?;
/// # Ok::<(), rushlight::Error>(())
/// ```
pub struct Movie {
    output: AtomicFile,
    extension: String,
    frames: u64,
    fps: f64,
    added: u64,
    /// The encoder, and the width, height and channels of every frame. The first frame sets them.
    started: Option<(Encoder, (u32, u32, usize))>,
}

enum Encoder {
    Gif(gif::Encoder<BufWriter<File>>),
    Apng(png::Writer<BufWriter<File>>),
    Webp(webp::Animation<BufWriter<File>>),
}

impl Movie {
    /// The highest frame rate of a GIF. Players lengthen delays of less than 2/100 s.
    pub(crate) const FASTEST_GIF: f64 = 50.0;

    /// Starts a `.gif`, `.apng` or `.webp` file of exactly this many frames.
    pub fn create(path: impl AsRef<Path>, frames: u64, fps: f64) -> Result<Self> {
        let (path, extension) = (path.as_ref(), extension(path.as_ref()));
        let rates = 0.02..=if extension == "gif" { Self::FASTEST_GIF } else { 1000.0 };
        let problem = if !Self::is_named(path) {
            "a movie's name must end in .gif, .apng or .webp".into()
        } else if !(1..=limits::FRAMES).contains(&frames) {
            format!("a movie has from 1 to {} frames, not {frames}", limits::FRAMES)
        } else if !rates.contains(&fps) {
            format!("this format shows from {} to {} frames a second, not {fps}", rates.start(), rates.end())
        } else {
            return Ok(Self {
                output: AtomicFile::new(path)?,
                extension,
                frames,
                fps,
                added: 0,
                started: None,
            });
        };
        Err(Error::new(ErrorKind::Settings, Diagnostic::in_file(path.display(), problem)))
    }

    pub(crate) fn is_named(path: &Path) -> bool {
        matches!(extension(path).as_str(), "gif" | "apng" | "webp")
    }

    /// Adds the next frame, which must have the size and the channels of the first.
    pub fn add(&mut self, picture: &Picture) -> Result<()> {
        let shape = (picture.width(), picture.height(), picture.channels());
        if self.added == self.frames {
            return Err(Error::settings(format!("the movie already has its {} frames", self.frames)));
        } else if self.started.as_ref().is_some_and(|started| started.1 != shape) {
            return Err(Error::settings(format!(
                "frame {} differs from the first in size or channels",
                self.added
            )));
        }
        self.write(picture, shape).map_err(|cause| self.output.failure(cause))?;
        self.added += 1;
        Ok(())
    }

    /// Puts the file in place. It is an error if frames are missing.
    pub fn finish(mut self) -> Result<()> {
        let Some((encoder, _)) = self.started.take().filter(|_| self.added == self.frames) else {
            return Err(Error::settings(format!(
                "the movie has {} of its {} frames",
                self.added, self.frames
            )));
        };
        let end = || -> Attempt {
            match encoder {
                Encoder::Gif(encoder) => drop(encoder.into_inner()?.into_inner()?),
                Encoder::Apng(writer) => writer.finish()?,
                Encoder::Webp(animation) => animation.finish()?,
            }
            Ok(())
        };
        end().map_err(|cause| self.output.failure(cause))?;
        self.output.finish()
    }

    fn write(&mut self, picture: &Picture, shape: (u32, u32, usize)) -> Attempt {
        // Rounding each frame's end time, and not its duration, keeps rounding errors from adding up.
        let end = |frame: u64, per_second: f64| (frame as f64 * per_second / self.fps).round();
        let ticks = |per_second: f64| (end(self.added + 1, per_second) - end(self.added, per_second)) as u16;
        let (hundredths, thousandths) = (ticks(100.0), ticks(1000.0));
        let encoder = match &mut self.started {
            Some((encoder, _)) => encoder,
            None => {
                let first = self.start(picture)?;
                &mut self.started.insert((first, shape)).0
            }
        };
        match encoder {
            Encoder::Gif(encoder) => {
                let frame = palette::frame(&picture.to_rgba8(), shape.0.try_into()?, shape.2 == 4);
                encoder.write_frame(&gif::Frame { delay: hundredths, ..frame })?;
            }
            Encoder::Apng(writer) => {
                writer.set_frame_delay(thousandths, 1000)?;
                writer.write_image_data(&picture.to_bytes())?;
            }
            Encoder::Webp(animation) => {
                animation.add(&picture.encode(PictureFormat::Webp)?, thousandths.into())?
            }
        }
        Ok(())
    }

    fn start(&self, first: &Picture) -> Attempt<Encoder> {
        let file = BufWriter::new(self.output.file.try_clone()?);
        if self.extension == "webp" {
            return Ok(Encoder::Webp(webp::Animation::new(
                file,
                (first.width(), first.height()),
                first.channels() == 4,
            )?));
        } else if self.extension == "gif" {
            let mut encoder =
                gif::Encoder::new(file, first.width().try_into()?, first.height().try_into()?, &[])?;
            encoder.set_repeat(gif::Repeat::Infinite)?;
            return Ok(Encoder::Gif(encoder));
        }
        let mut encoder = first.png_encoder(file);
        encoder.set_animated(self.frames.try_into()?, 0)?;
        Ok(Encoder::Apng(encoder.write_header()?))
    }
}

impl std::fmt::Debug for Movie {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Movie({} of {} frames)", self.added, self.frames)
    }
}
