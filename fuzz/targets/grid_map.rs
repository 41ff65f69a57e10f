#![no_main]

libfuzzer_sys::fuzz_target!(init: cunning_fuzz::sow("grid_map"), |input: &str| {
    cunning_fuzz::play_with(input, cunning_fuzz::is_grid_map);
});
