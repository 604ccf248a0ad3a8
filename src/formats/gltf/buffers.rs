//! A glTF file's buffers and buffer views. Each is loaded once, when it is first needed.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::path::Path;
use std::rc::Rc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use bytes::Bytes;

use super::elements::Elements;
use super::meshopt;
use super::outcome::{Outcome, item};
use super::schema::Root;
use crate::budget::{Budget, Meter};
use crate::formats::defects::Defects;
use crate::formats::files::Files;
use crate::limits;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

type Slot = OnceCell<Outcome<Bytes>>;
/// Keyed by its index, and by whether it was read strictly.
type CachedAccessor = ((usize, bool), Rc<Elements>);

pub struct Buffers<'a> {
    pub root: &'a Root,
    files: &'a dyn Files,
    path: &'a Path,
    pub budget: Budget,
    pub defects: Defects,
    meter: RefCell<Meter>,
    binary: Option<Bytes>,
    buffers: Vec<Slot>,
    decoded_views: Vec<Slot>,
    pub(super) accessor_cache: RefCell<VecDeque<CachedAccessor>>,
    bytes_fetched: Cell<usize>,
    words_kept: Cell<usize>,
}

impl<'a> Buffers<'a> {
    pub fn new(root: &'a Root, files: &'a dyn Files, path: &'a Path, binary: Option<Bytes>) -> Self {
        let [buffers, decoded_views] =
            [root.buffers.len(), root.buffer_views.len()].map(|count| vec![OnceCell::new(); count]);
        Self {
            root,
            files,
            path,
            budget: files.budget(),
            defects: Defects::default(),
            meter: Meter::new(&files.budget(), "the meshes").into(),
            binary,
            buffers,
            decoded_views,
            accessor_cache: RefCell::default(),
            bytes_fetched: Cell::new(0),
            words_kept: Cell::new(0),
        }
    }

    /// Charges four-byte words against the model's memory budget. A small file could refer to the same data
    /// endlessly.
    pub fn spend(&self, words: usize) -> Outcome<()> {
        let fetched = self.bytes_fetched.get();
        self.words_kept.update(|kept| kept.saturating_add(words));
        match self.words_kept.get() <= limits::unpacked_bytes(fetched) / 4 {
            true => Ok(self.meter.borrow_mut().add(words * 4)?),
            false => Err(limits::past_unpacking(fetched)),
        }
    }

    /// The bytes of all the buffers that have been loaded.
    pub fn bytes_fetched(&self) -> usize {
        self.bytes_fetched.get()
    }

    pub fn view(&self, index: usize) -> Outcome<Bytes> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let Some(compression) = &view.extensions.meshopt else {
            return self.part(view.buffer, view.byte_offset, view.byte_length);
        };
        let decode = || {
            meshopt::decode(
                compression,
                &self.part(compression.buffer, compression.byte_offset, compression.byte_length)?,
                &self.budget,
            )
            .map(Bytes::from)
        };
        self.decoded_views[index]
            .get_or_init(decode)
            .clone()
            .map_err(|cause| format!("buffer view {index}: {cause}"))
    }

    fn part(&self, index: usize, offset: usize, length: usize) -> Outcome<Bytes> {
        let fetch = || match &self.root.buffers[index].uri {
            Some(uri) => self.fetch(uri).map(Bytes::from),
            None => self.binary.clone().filter(|_| index == 0).ok_or("it has no data".into()),
        };
        let bytes = item(&self.buffers, index, "buffer")?
            .get_or_init(|| fetch().inspect(|bytes| self.bytes_fetched.update(|sum| sum + bytes.len())))
            .as_ref()
            .map_err(|cause| format!("buffer {index}: {cause}"))?;
        let short = || {
            format!(
                "buffer {index} is cut short: it has {} bytes, and a view takes {length} from {offset} on",
                bytes.len()
            )
        };
        bytes
            .get(offset..)
            .and_then(|rest| rest.get(..length))
            .map(|part| bytes.slice_ref(part))
            .ok_or_else(short)
    }

    /// The content of a data URI, or of the file at a relative path.
    pub fn fetch(&self, uri: &str) -> Outcome<Vec<u8>> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, digits) = data.split_once(";base64,").ok_or("its data is not in base64")?;
            let _claim = self.budget.claim(digits.len(), 1, "a buffer")?;
            return BASE64.decode(digits).map_err(|cause| format!("its base64 data is damaged: {cause}"));
        }
        let shown: String = uri.escape_debug().take(200).collect();
        if uri.contains("://") || uri.starts_with("//") {
            return Err(format!("`{shown}` is an address, and those are never fetched"));
        }
        // Try the name undecoded too, since some exporters do not escape a per cent sign.
        let decoded: Vec<u8> = percent_encoding::percent_decode_str(uri).collect();
        let path =
            [&decoded[..], uri.as_bytes()].into_iter().find_map(|name| self.files.find(name, self.path));
        self.files
            .bytes(&path.ok_or_else(|| format!("cannot find `{shown}`"))?)
            .map_err(|cause| format!("cannot read `{shown}`: {cause}"))
    }
}
