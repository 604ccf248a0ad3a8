#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| rushlight_fuzz::open_and_draw("main.tmx", input));
