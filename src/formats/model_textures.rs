//! The pictures that the materials of OBJ, PLY, FBX and 3MF files use.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use super::failure::Outcome;
use super::files::Files;
use super::images;
use crate::budget::Budget;
use crate::texture::{ImageFile, Sampling, Texture};

/// Keeps the pictures read so far, so that one used twice is stored once.
pub struct ModelTextures<'f> {
    pub files: &'f dyn Files,
    by_path: HashMap<(PathBuf, Sampling), Outcome<Rc<ModelTexture>>>,
}

/// One picture, as each of the things that it may stand for.
pub struct ModelTexture {
    file: ImageFile,
    pub plain: Arc<Texture>,
    with_holes: OnceCell<Option<Arc<Texture>>>,
    opaque: OnceCell<Arc<Texture>>,
    normals: OnceCell<Arc<Texture>>,
}

impl<'f> ModelTextures<'f> {
    pub fn new(files: &'f dyn Files) -> Self {
        Self { files, by_path: HashMap::new() }
    }

    /// The picture that a file calls `name`, which was found at this path if anywhere. The error is a whole warning.
    pub fn read(
        &mut self,
        name: &str,
        path: Option<PathBuf>,
        sampling: Sampling,
    ) -> Outcome<Rc<ModelTexture>> {
        let read = |(path, _): &(PathBuf, _)| match images::read_image_file(self.files, path) {
            Ok(file) => Ok(ModelTexture::new(file, sampling)),
            Err(error) => Err(error.diagnostics()[0].message.clone()),
        };
        let path = path.ok_or_else(|| left_out(name, "cannot find it"))?;
        let picture = self.by_path.entry((path, sampling)).or_insert_with_key(read);
        picture.clone().map_err(|cause| left_out(name, &cause))
    }
}

pub fn left_out(name: &str, cause: &str) -> String {
    format!("the texture `{name}` is left out: {cause}")
}

impl ModelTexture {
    pub fn new(file: ImageFile, sampling: Sampling) -> Rc<Self> {
        let (plain, (with_holes, opaque, normals)) =
            (Texture::of_file(file.clone(), sampling).into(), Default::default());
        Rc::new(Self { file, plain, with_holes, opaque, normals })
    }

    /// The picture, if its alpha lets anything through. Alpha that is 0 throughout was never meant as opacity.
    pub fn with_holes(&self, budget: &Budget) -> Option<&Arc<Texture>> {
        let has_holes = || matches!(self.plain.alpha_range(budget), [0..=254, 1..=255]);
        self.with_holes.get_or_init(|| has_holes().then(|| self.plain.clone())).as_ref()
    }

    /// The picture without its alpha, for a material that gets its opacity from elsewhere.
    pub fn opaque(&self, budget: &Budget) -> &Arc<Texture> {
        self.opaque.get_or_init(|| match self.plain.alpha_range(budget) {
            [u8::MAX, _] => self.plain.clone(),
            _ => self.repainted(budget, |[red, green, blue, _]| [red, green, blue, u8::MAX]),
        })
    }

    /// The picture with each texel changed. If the budget refuses, it is left as it is.
    pub fn repainted(&self, budget: &Budget, paint: impl Fn([u8; 4]) -> [u8; 4]) -> Arc<Texture> {
        let Ok(_claim) = budget.claim(self.file.pixels(), 12, "a texture") else { return self.plain.clone() };
        let texels: Vec<_> = self.plain.rgba().into_iter().map(paint).collect();
        Arc::new(Texture::new(self.plain.width, &texels, self.plain.sampling))
    }

    /// The picture as a normal map. Files give height maps under the same keys, so a grey one is taken for that.
    pub fn normals(&self) -> &Arc<Texture> {
        self.normals.get_or_init(|| Arc::new(Texture::of_bumps(self.file.clone(), self.plain.sampling)))
    }
}
