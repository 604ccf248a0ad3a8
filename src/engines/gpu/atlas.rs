//! Keeping a scene's textures on the device.

use std::collections::HashMap;
use std::sync::Arc;

use super::device::{Gpu, Store};
use super::record::records;
use crate::error::Result;
use crate::scene::{TexelSpace, Texture, address};

records! {
    struct Level { size: [u32; 2], first: u32, spare: u32 }
}

#[derive(Default)]
pub struct Atlas {
    /// Each one's first level by its address, which stays its own because it is held here.
    held: Option<HashMap<usize, (Arc<Texture>, u32)>>,
    levels: Store,
    texels: Store,
}

impl Atlas {
    /// Sends them all, unless all are there.
    pub fn hold<'a>(
        &mut self,
        gpu: &Gpu,
        textures: impl Iterator<Item = &'a Arc<Texture>> + Clone,
    ) -> Result<()> {
        if self
            .held
            .as_ref()
            .is_some_and(|held| textures.clone().all(|texture| held.contains_key(&address(texture))))
        {
            return Ok(());
        }
        let (mut held, mut mips) = (HashMap::new(), Vec::new());
        for texture in textures {
            held.entry(address(texture)).or_insert_with(|| {
                mips.extend((0..texture.level_count()).map(|index| texture.level(index, TexelSpace::Stored)));
                (texture.clone(), (mips.len() - texture.level_count()) as u32)
            });
        }
        let count = mips.iter().map(|mip| mip.texels.len()).sum();
        let (texels, mut levels, mut first) =
            (gpu.reserve::<u32>(&mut self.texels, count, "textures")?, Vec::new(), 0);
        for mip in mips {
            gpu.queue.write_buffer(texels, u64::from(first) * 4, mip.texels.as_flattened());
            levels.push(Level { size: [mip.width as u32, mip.height as u32], first, spare: 0 });
            first += mip.texels.len() as u32;
        }
        self.held = Some(held);
        gpu.write(&mut self.levels, &levels, "textures")
    }

    pub fn first_level(&self, texture: &Arc<Texture>) -> u32 {
        self.held.as_ref().map_or(0, |held| held[&address(texture)].1)
    }

    pub fn stores(&self) -> [&Store; 2] {
        [&self.levels, &self.texels]
    }
}
