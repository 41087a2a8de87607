//! A Quake map, from its text to a level with spawns.

#![no_main]

use holdover_tests::shared::files::Recipe;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let file = tempfile::NamedTempFile::with_suffix(".map").unwrap();
    std::fs::write(&file, input).unwrap();
    let map = file.path().display().to_string();
    let _ = Recipe { map, weapons: None, rate: Default::default() }.load();
});
