//! Chooses whether the SSE4.2 and AVX-512 levels of `src/math/level.rs` are compiled.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(all_levels)");
    if env::var("PROFILE").is_ok_and(|profile| profile == "release") && env::var("CARGO_CFG_FUZZING").is_err()
    {
        println!("cargo::rustc-cfg=all_levels");
    }
}
