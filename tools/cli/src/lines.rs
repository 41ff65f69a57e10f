use std::io::{self, BufRead, Read};

use cunning_core::Problem;

/// The lines of stdin as they come, numbered from 1. One of more than `longest` bytes is an error.
pub fn stdin_lines(longest: usize) -> impl Iterator<Item = Result<(u32, String), Problem>> {
    (1..).map_while(move |number| {
        let mut line = String::new();
        let why = match io::stdin().lock().take(longest as u64 + 1).read_line(&mut line) {
            Ok(0) => return None,
            Ok(length) if length <= longest => {
                return Some(Ok((number, line.trim_start_matches('\u{feff}').to_owned())));
            }
            Ok(_) => format!("the line is longer than the limit of {longest} bytes"),
            Err(error) => error.to_string(),
        };
        Some(Err(Problem::new(format!("stdin:{number}: {why}"))))
    })
}
