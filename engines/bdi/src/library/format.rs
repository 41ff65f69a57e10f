//! `.printf`, with the conversions of Java's that terms can use.

use cunning_logic::Term;

use super::{ArgumentError, Given, misfit, spelt};

const WIDEST: usize = 1000;
const A_FORMAT: &str = "a format, with an argument for each of its `%s`, `%d`, `%f`, `%e`, `%x` and `%b`";

pub fn printf(given: Given<'_>) -> Result<String, ArgumentError> {
    let (mut rest, mut line) = (given.0[0].as_text().ok_or(misfit(0, A_FORMAT))?, String::new());
    let mut unused = 1..given.0.len();
    while let Some((before, after)) = rest.split_once('%') {
        line.push_str(before);
        let length = after.find(|letter: char| !"-+, 0123456789.".contains(letter));
        let (options, after) = after.split_at(length.ok_or(misfit(0, A_FORMAT))?);
        let conversion = after.chars().next().unwrap_or_default();
        rest = &after[conversion.len_utf8()..];
        match conversion {
            'n' => line.push('\n'),
            '%' => line.push('%'),
            _ => line += &field(given, unused.next().ok_or(misfit(0, A_FORMAT))?, options, conversion)?,
        }
    }
    Ok(line + rest)
}

fn field(given: Given<'_>, index: usize, options: &str, conversion: char) -> Result<String, ArgumentError> {
    let sizes = options.trim_start_matches(['-', '+', ',', ' ', '0']);
    let (flags, (width, precision)) =
        (&options[..options.len() - sizes.len()], sizes.split_once('.').unwrap_or((sizes, "")));
    let size = |text: &str| match text {
        "" => Ok(None),
        _ => text.parse().ok().filter(|&size| size <= WIDEST).map(Some).ok_or(misfit(0, A_FORMAT)),
    };
    let (width, precision) = (size(width)?.unwrap_or(0), size(precision)?);
    let (sign, text) = match conversion.to_ascii_lowercase() {
        's' => ("", spelt(&given.0[index]).chars().take(precision.unwrap_or(usize::MAX)).collect()),
        'b' => ("", (given.0[index] != Term::from(false)).to_string()),
        lower @ ('d' | 'f' | 'e' | 'x') => {
            let number = given.number(index)?;
            if matches!(lower, 'd' | 'x') && number.fract() != 0.0 {
                return Err(misfit(index, "a whole number"));
            }
            let digits = match lower {
                _ if number.is_infinite() => "Infinity".to_owned(),
                'x' => format!("{:x}", number.abs() as u64),
                'e' => scientific(number.abs(), precision.unwrap_or(6)),
                'd' => rounded(&number.abs().to_string(), 0),
                _ => rounded(&number.abs().to_string(), precision.unwrap_or(6)),
            };
            let sign = ["+", " "].into_iter().find(|sign| flags.contains(sign)).unwrap_or_default();
            (
                if number < 0.0 { "-" } else { sign },
                if flags.contains(',') { grouped(&digits) } else { digits },
            )
        }
        _ => return Err(misfit(0, A_FORMAT)),
    };
    let text = if conversion.is_ascii_uppercase() { text.to_uppercase() } else { text };
    Ok(match () {
        () if flags.contains('-') => format!("{:<width$}", [sign, &text].concat()),
        () if flags.contains('0') => format!("{sign}{text:0>0$}", width.saturating_sub(sign.len())),
        () => format!("{:>width$}", [sign, &text].concat()),
    })
}

/// Java rounds a number's shortest digits, halves upward, where Rust would round its exact value to even.
fn rounded(decimal: &str, places: usize) -> String {
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
    let mut digits = format!("{whole}{fraction:0<0$.0$}", places + 1).into_bytes();
    if digits.pop() >= Some(b'5') {
        let nines = digits.iter().rev().take_while(|&&digit| digit == b'9').count();
        let kept = digits.len() - nines;
        digits[kept..].fill(b'0');
        if kept == 0 { digits.insert(0, b'1') } else { digits[kept - 1] += 1 }
    }
    if places > 0 {
        digits.insert(digits.len() - places, b'.');
    }
    digits.into_iter().map(char::from).collect()
}

fn scientific(number: f64, places: usize) -> String {
    let shortest = format!("{number:e}");
    let (digits, exponent) = shortest.split_once('e').unwrap_or((&shortest, "0"));
    let (digits, exponent) = (rounded(digits, places), exponent.parse().unwrap_or(0));
    match digits.starts_with("10") {
        true => format!("{}e{:+03}", rounded("1", places), exponent + 1),
        false => format!("{digits}e{exponent:+03}"),
    }
}

fn grouped(digits: &str) -> String {
    let mut text = digits.to_owned();
    let whole = digits.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(digits.len());
    (1..whole).rev().filter(|at| (whole - at) % 3 == 0).for_each(|at| text.insert(at, ','));
    text
}
