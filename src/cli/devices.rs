//! `rushlight devices`.

use super::status::SUCCESS;
use super::terminal;
use crate::error::Result;
use crate::math::SimdLevel;
use crate::render::adapters;

pub fn run() -> Result<u8> {
    let mut lines = format!("cpu  {}\n", SimdLevel::Best.concrete());
    for adapter in adapters() {
        let kind = if adapter.is_software { ", software: never chosen by --device auto" } else { "" };
        lines += &format!("gpu  {} ({}{kind})\n", adapter.name, adapter.api);
    }
    terminal::output(lines).map(|()| SUCCESS)
}
