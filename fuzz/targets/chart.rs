#![no_main]

libfuzzer_sys::fuzz_target!(init: cunning_fuzz::sow("chart"), |text: &str| {
    cunning_fuzz::run_chart(text);
});
