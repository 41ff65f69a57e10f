//! Lets Cunning's lab play matches of your own game. The lab starts your program, and [`serve`] calls your function
//! for each match that it asks for. The manual's page `docs/own-game.md` has a whole example.

mod messages;

use std::io::{self, BufRead, Write};

pub use messages::{Answer, Request, Seat};

/// Answers the requests on standard input until it closes. `play` may print: those lines are the game's log.
pub fn serve(play: impl FnMut(&Request) -> Answer) -> io::Result<()> {
    // Standard output is not locked, so that the game's other threads can print during a match.
    serve_on(io::stdin().lock(), io::stdout(), play)
}

/// As [`serve`], on other streams.
pub fn serve_on(
    input: impl BufRead,
    mut output: impl Write,
    mut play: impl FnMut(&Request) -> Answer,
) -> io::Result<()> {
    for (line, number) in input.lines().zip(1..) {
        let line = line?;
        if line.trim().is_empty() {
            continue;
        }
        let request = serde_json::from_str(&line).map_err(|error| {
            io::Error::new(io::ErrorKind::InvalidData, format!("request {number} cannot be read: {error}"))
        })?;
        // The first line break ends any line that the game has left unfinished.
        output.write_all(format!("\n{}\n", serde_json::to_string(&play(&request))?).as_bytes())?;
        output.flush()?;
    }
    Ok(())
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/own-game.md")]
struct Manual;

#[cfg(test)]
mod tests {
    use super::*;

    const REQUEST: &str = r#"{"seed":7,"seats":[{"brain":"watch","options":{"skill":1},"file":"a.scxml"}],"rules":{"alarm.range":8},"files":{"a.scxml":"text"},"later":0}"#;

    #[test]
    fn each_request_gets_an_answer_on_a_line_of_its_own() {
        let mut output = b"an unfinished line".to_vec();
        serve_on(format!("{REQUEST}\r\n\n{REQUEST}").as_bytes(), &mut output, |request| {
            let seat = &request.seats[0];
            assert_eq!(request.files[seat.file.as_ref().unwrap()], "text");
            let score = seat.options["skill"] + request.rules["alarm.range"].as_f64().unwrap();
            Answer::new(Some(0), [score]).with_seconds(2.5).with_measure("seed", request.seed as f64)
        })
        .unwrap();
        let answer = r#"{"winner":0,"scores":[9.0],"seconds":2.5,"measures":{"seed":7.0}}"#;
        assert_eq!(String::from_utf8(output).unwrap(), format!("an unfinished line\n{answer}\n\n{answer}\n"));
    }

    #[test]
    fn a_forfeit_names_its_seat_and_a_bad_request_its_number() {
        let mut output = Vec::new();
        let forfeit = |_: &Request| Answer::new(None, [0.0]).forfeited_by(0, "stuck");
        let error = serve_on(format!("{REQUEST}\n{{}}").as_bytes(), &mut output, forfeit).unwrap_err();
        assert!(error.to_string().starts_with("request 2 cannot be read: missing field `seed`"), "{error}");
        let answer = r#"{"winner":null,"scores":[0.0],"failed":0,"error":"stuck"}"#;
        assert_eq!(String::from_utf8(output).unwrap().trim(), answer);
    }
}
