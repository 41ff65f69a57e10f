//! Who may use the studio: whoever has the token in the address that it prints.

use std::io::{self, Write};
use std::path::PathBuf;

use cunning_attach::secret::{self, Secret};

#[derive(Clone)]
pub struct Access {
    /// It comes from the user's secret and the port, so that a page outlasts a restart.
    token: Secret,
    /// New at each start. A page sends its signature of this and never the token itself, so whoever takes the port
    /// while the studio is stopped learns nothing from a page that is still calling.
    challenge: String,
}

impl Access {
    /// Where no file can hold the user's secret, the token lasts for this run only.
    pub fn for_port(port: u16) -> io::Result<Access> {
        let secret = Secret::of_user().or_else(|_| Secret::fresh())?;
        Ok(Access { token: secret.derive(&format!("studio {port}")), challenge: secret::random()? })
    }

    pub fn token(&self) -> &str {
        self.token.reveal()
    }

    /// For a game in JavaScript. The token cannot be worked out from it.
    pub fn game_key(&self) -> Secret {
        self.token.derive("game")
    }

    pub fn challenge(&self) -> &str {
        &self.challenge
    }

    /// Whether a request's query has the token, or the signature of the challenge.
    pub fn admits(&self, query: &str) -> bool {
        query.split('&').any(|field| match field.split_once('=') {
            Some(("token", given)) => secret::is_same(given.as_bytes(), self.token()),
            Some(("proof", given)) => secret::is_same(given.as_bytes(), &self.token.sign(&self.challenge)),
            _ => false,
        })
    }
}

/// Writes a page that only this user can read, and that leads to the address.
pub fn write_redirect(address: &str, port: u16) -> io::Result<PathBuf> {
    let path = secret::private_folder()?.join(format!("studio-{port}.html"));
    let mut file = secret::open_private(&path)?;
    file.set_len(0)?;
    write!(
        file,
        "<!doctype html>\n<meta charset=\"utf-8\">\n<title>Cunning studio</title>\n\
         <meta http-equiv=\"refresh\" content=\"0;url={address}\">\n<a href=\"{address}\">Open the studio</a>\n"
    )?;
    Ok(path)
}
