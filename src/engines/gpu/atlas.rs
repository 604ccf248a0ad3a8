//! Keeping a scene's textures on the device.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use super::device::{Gpu, Store};
use super::record::records;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::scene::address;
use crate::texture::{TexelSpace, Texture};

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
        budget: &Budget,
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
            if let Entry::Vacant(slot) = held.entry(address(texture)) {
                slot.insert((texture.clone(), mips.len() as u32));
                for index in 0..texture.level_count() {
                    let mip = texture.level(index, TexelSpace::Stored, budget);
                    mips.push(mip.ok_or_else(|| Error::device(texture.damage().unwrap_or_default()))?);
                }
            }
        }
        let count = mips.iter().map(|mip| (mip.width + 2) * (mip.height + 2)).sum();
        let (texels, mut levels, mut first) =
            (gpu.reserve::<u32>(&mut self.texels, count, "textures")?, Vec::new(), 0);
        for mip in mips {
            let rgba = mip.bordered_rgba();
            gpu.queue.write_buffer(texels, u64::from(first) * 4, rgba.as_flattened());
            levels.push(Level { size: [mip.width as u32, mip.height as u32], first, spare: 0 });
            first += rgba.len() as u32;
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
