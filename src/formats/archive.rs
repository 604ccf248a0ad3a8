//! Files that are gzipped or lie in a ZIP archive. Readers get them as they get any others.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::files::{Files, folded, with_slashes};
use super::names::extension;
use super::refusal;
use crate::budget::{Budget, Meter};
use crate::error::Result;
use crate::limits;

/// Unpacks each file whose name ends in `.gz`, and finds `m.mtl.gz` for `m.mtl`.
pub struct Gzipped<'a>(pub &'a dyn Files);

impl Files for Gzipped<'_> {
    fn locate(&self, path: &Path) -> Option<PathBuf> {
        self.0.locate(path).or_else(|| self.0.locate(&path.with_added_extension("gz")))
    }

    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        let packed = self.0.bytes(path)?;
        // A browser unpacks some downloads, and keeps their names.
        if extension(path) == "gz" && is_gzip(&packed) { gunzip(&packed, &self.budget()) } else { Ok(packed) }
    }

    fn length(&self, path: &Path) -> io::Result<u64> {
        self.0.length(path)
    }

    fn budget(&self) -> Budget {
        self.0.budget()
    }
}

/// Its files have names such as `chair.zip/textures/wood.png`. Nothing outside it can be reached through it.
pub struct Archive {
    zip: RefCell<ZipArchive<Cursor<Vec<u8>>>>,
    /// The names and the sizes of its files, by their numbers in it.
    entries: Vec<(PathBuf, u64)>,
    by_path: HashMap<String, usize>,
    by_file_name: HashMap<String, usize>,
    stored: usize,
    /// How many more bytes may be unpacked.
    allowance: Cell<u64>,
    budget: Budget,
}

impl Archive {
    pub fn open(files: &dyn Files, path: &Path) -> Result<Self> {
        // About what each file takes in the lists of `zip` and in ours.
        const ENTRY_BYTES: usize = 768;
        let (bytes, budget) = (files.read(path)?, files.budget());
        let (stored, headers) = (bytes.len(), bstr::ByteSlice::find_iter(&bytes[..], b"PK\x01\x02").count());
        let _claim = budget.claim(headers, ENTRY_BYTES, "an archive's list of files")?;
        let damaged =
            |cause| refusal(path, format!("it is cut short or damaged, or is no ZIP archive: {cause}"));
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let mut entries = Vec::new();
        for number in 0..zip.len() {
            let entry = zip.by_index_raw(number).map_err(damaged)?;
            let name = with_slashes(Path::new(&*entry.name().map_err(damaged)?));
            entries.push((path.join(name.strip_prefix("/").unwrap_or(&name)), entry.size()));
        }
        let numbered =
            |key: fn(&Path) -> String| entries.iter().map(|(path, _)| key(path)).zip(0..).collect();
        let (by_path, by_file_name) = (numbered(folded), numbered(folded_file_name));
        let allowance = limits::archived_bytes(stored).into();
        Ok(Self { zip: zip.into(), entries, by_path, by_file_name, stored, allowance, budget })
    }

    /// The name and the size of each file.
    pub fn entries(&self) -> &[(PathBuf, u64)] {
        &self.entries
    }

    fn number_of(&self, path: &Path) -> io::Result<usize> {
        self.by_path.get(&folded(path)).copied().ok_or_else(|| io::Error::other("it is not in the archive"))
    }
}

fn folded_file_name(path: &Path) -> String {
    folded(with_slashes(path).file_name().unwrap_or_default().as_ref())
}

impl Files for Archive {
    fn locate(&self, path: &Path) -> Option<PathBuf> {
        Some(self.entries[self.number_of(path).ok()?].0.clone())
    }

    /// Download sites move textures to a folder of their own, so a file's name is looked for everywhere.
    fn find(&self, reference: &[u8], from: &Path) -> Option<PathBuf> {
        let name = folded_file_name(&bstr::ByteSlice::to_path_lossy(reference));
        (self.find_by_path(reference, from))
            .or_else(|| self.locate(&from.with_file_name(&name)))
            .or_else(|| Some(self.entries[*self.by_file_name.get(&name)?].0.clone()))
    }

    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (number, allowance) = (self.number_of(path)?, self.allowance.get());
        if self.entries[number].1 > allowance {
            return Err(io::Error::other(limits::past_archive(self.stored)));
        }
        let bytes = unpack(self.zip.borrow_mut().by_index(number)?, allowance, self.stored, &self.budget)?;
        self.allowance.set(allowance - bytes.len() as u64);
        Ok(bytes)
    }

    fn length(&self, path: &Path) -> io::Result<u64> {
        Ok(self.entries[self.number_of(path)?].1)
    }

    fn budget(&self) -> Budget {
        self.budget.clone()
    }
}

pub fn is_gzip(file: &[u8]) -> bool {
    file.starts_with(&[0x1F, 0x8B])
}

pub fn gunzip(file: &[u8], budget: &Budget) -> io::Result<Vec<u8>> {
    unpack(flate2::bufread::MultiGzDecoder::new(file), limits::archived_bytes(file.len()), file.len(), budget)
}

/// It unpacks in steps, since the size that an archive declares may be false.
pub fn unpack(mut packed: impl Read, most: u64, stored: usize, budget: &Budget) -> io::Result<Vec<u8>> {
    const STEP: usize = 1 << 20;
    let (mut bytes, mut meter) = (Vec::new(), Meter::new(budget, "an unpacked file"));
    loop {
        meter.add(STEP)?;
        let damaged = |cause| io::Error::other(format!("it is cut short or damaged: {cause}"));
        let length = packed.by_ref().take(STEP as u64).read_to_end(&mut bytes).map_err(damaged)?;
        if bytes.len() as u64 > most {
            return Err(io::Error::other(limits::past_archive(stored)));
        } else if length < STEP {
            return Ok(bytes);
        }
    }
}
