//! An agent's saved state as text: compressed with a checksum, and in base64.

use base64::prelude::{BASE64_STANDARD, Engine};
use cunning_core::Problem;
use cunning_runtime::SavedBrain;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

const LINE: usize = 100;
const MOST_BYTES: usize = 64 << 20;

pub fn spell_state(saved: &SavedBrain) -> String {
    let text = BASE64_STANDARD.encode(compress_to_vec_zlib(&saved.to_bytes(), 9));
    let lines: Vec<_> = text.as_bytes().chunks(LINE).map(String::from_utf8_lossy).collect();
    format!("\"\"\"\n{}\"\"\"", lines.join("\n"))
}

pub fn read_state(text: &str) -> Result<SavedBrain, Problem> {
    let packed = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>()).ok();
    let bytes = packed.and_then(|packed| decompress_to_vec_zlib_with_limit(&packed, MOST_BYTES).ok());
    SavedBrain::from_bytes(&bytes.ok_or_else(|| {
        Problem::new("this saved state is damaged")
            .with_help("keep the test again, or delete `[state]` to start the agent afresh")
    })?)
}
