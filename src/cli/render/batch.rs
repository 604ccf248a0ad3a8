//! What the tasks of one call share.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::arguments::Arguments;
use crate::cli::batch::BatchPlan;

pub struct Batch<'a> {
    pub arguments: &'a Arguments,
    pub plan: BatchPlan,
    pub counts: Counts,
}

#[derive(Default)]
pub struct Counts {
    pub files_written: AtomicU64,
    pub files_skipped: AtomicU64,
    /// How many pictures the latest input has to draw.
    pub pictures_due: AtomicU64,
    pub pictures_drawn: AtomicU64,
    pub inputs_ended: AtomicUsize,
    pub inputs_failed: Mutex<Vec<String>>,
}
