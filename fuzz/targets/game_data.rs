#![no_main]

libfuzzer_sys::fuzz_target!(init: cunning_fuzz::sow("game_data"), |input: &str| {
    cunning_fuzz::play_with(input, cunning_fuzz::is_game_data);
});
