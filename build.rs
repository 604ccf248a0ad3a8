//! Chooses whether the SSE4.2 level of `src/math/level.rs` is compiled.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(sse4_2_level)");
    if env::var("PROFILE").is_ok_and(|profile| profile == "release") && env::var("CARGO_CFG_FUZZING").is_err()
    {
        println!("cargo::rustc-cfg=sse4_2_level");
    }
}
