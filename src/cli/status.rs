//! Exit statuses.

pub const SUCCESS: u8 = 0;
pub const FAILURE: u8 = 1;
pub const WRONG_CALL: u8 = 2;
/// What shells report for a program that SIGINT ended.
pub const INTERRUPTED: u8 = 130;
