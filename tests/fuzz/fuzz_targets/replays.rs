#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    holdover_tests::hostile::replays(input);
});
