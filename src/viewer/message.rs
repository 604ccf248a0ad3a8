//! Text that is shown over the picture for a few seconds.

use std::time::Duration;

use super::panel::{Line, RED, WHITE};
use crate::error::Error;

pub struct Message {
    pub lines: Vec<Line>,
    pub duration: Duration,
    /// When it disappears. This is set when it is first shown.
    pub end: Option<Duration>,
}

/// An error in red, with the lines that it quotes from the source in white.
pub fn error_lines(error: &Error) -> Vec<Line> {
    error
        .to_string()
        .lines()
        .take(16)
        .map(|line| vec![(line.into(), if line.contains(" |") { WHITE } else { RED })])
        .collect()
}
