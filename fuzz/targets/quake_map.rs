#![no_main]

libfuzzer_sys::fuzz_target!(init: cunning_fuzz::sow("quake_map"), |text: &str| {
    cunning_fuzz::play_with(&format!("cistern.map\n{text}"), cunning_fuzz::is_quake_map);
});
