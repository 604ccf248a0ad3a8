//! The groups that have names, and what each USE refers to.

use std::collections::HashMap;

use super::document::Block;
use super::vocabulary::Kind;
use crate::formats::nearest;
use crate::limits;

#[derive(Default)]
pub struct Definitions<'d, 'a> {
    /// Each name's groups in the order that they end, under the name in lower case.
    by_name: HashMap<Vec<u8>, Vec<(&'d Block<'a>, Extent)>>,
}

/// How many blocks one stands for, with every use written out, and how deeply those nest.
#[derive(Clone, Copy, Default)]
struct Extent {
    blocks: usize,
    depth: usize,
}

impl<'d, 'a> Definitions<'d, 'a> {
    /// `None` if the uses are past a limit, which is then in the log.
    pub fn read(blocks: &'d [Block<'a>]) -> Option<Self> {
        let (mut definitions, mut count) = (Self::default(), 0_usize);
        for block in blocks.iter().filter(|block| block.kind.is_group() || block.kind == Kind::Use) {
            let Extent { blocks, depth } = definitions.measure(block);
            count = count.saturating_add(if is_hidden(block) { 0 } else { blocks });
            if count > limits::PARTS || depth > limits::NESTING {
                let (most, deepest) = (limits::PARTS, limits::NESTING);
                block.log.error(
                    block.keyword,
                    format!("this takes the groups past the limit of {most} members, nested {deepest} deep"),
                );
                return None;
            }
        }
        Some(definitions)
    }

    fn measure(&mut self, block: &'d Block<'a>) -> Extent {
        let mut inner = self.find(block).map(|(_, extent)| extent).unwrap_or_default();
        for member in &block.members {
            let Extent { blocks, depth } = self.measure(member);
            inner = Extent { blocks: inner.blocks.saturating_add(blocks), depth: inner.depth.max(depth) };
        }
        let extent = Extent {
            blocks: inner.blocks.saturating_add(1),
            depth: inner.depth + usize::from(block.kind.is_group()),
        };
        if let Some(name) =
            Some(block).filter(|block| block.kind.is_group()).and_then(|block| block.name("NAME"))
        {
            self.by_name.entry(name.bytes.to_ascii_lowercase()).or_default().push((block, extent));
        }
        extent
    }

    /// The last group of its name that ended above a USE. So no group can hold itself.
    fn find(&self, block: &Block<'a>) -> Option<(&'d Block<'a>, Extent)> {
        let name = Some(block).filter(|block| block.kind == Kind::Use)?.name("USE")?;
        let groups = self.by_name.get(&name.bytes.to_ascii_lowercase()).map_or(&[][..], Vec::as_slice);
        let found =
            groups[..groups.partition_point(|(group, _)| group.order[1] < block.order[0])].last().copied();
        if found.is_none() {
            let known = self.by_name.keys().take(1000).map(|name| String::from_utf8_lossy(name));
            let guess = nearest(&name.shown(), known)
                .filter(|_| groups.is_empty())
                .map_or(String::new(), |near| format!("; did you mean `{near}`?"));
            block
                .log
                .error(name, format!("no group with the NAME `{}` ends above this{guess}", name.shown()));
        }
        found
    }

    /// The block itself, or for a USE the group that it names.
    pub fn content_of(&self, block: &'d Block<'a>) -> Option<&'d Block<'a>> {
        if block.kind == Kind::Use { Some(self.find(block)?.0) } else { Some(block) }
    }
}

/// Whether it is a group that shows only where it is used.
pub fn is_hidden(block: &Block<'_>) -> bool {
    block.kind.is_group() && block.flag("HIDDEN")
}
