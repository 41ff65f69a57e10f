//! The files that the client has open, and the names that it and we have for files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use cunning_core::Source;
use lsp_types::{Diagnostic, Uri};
use url::Url;

use super::positions::{Encoding, Text};

pub struct Document {
    /// As the client spells it.
    pub uri: Uri,
    pub version: i32,
    pub text: Text,
    /// What the client was last told of this version.
    pub published: Option<Vec<Diagnostic>>,
}

pub struct Documents {
    pub encoding: Encoding,
    /// By their whole paths.
    pub open: BTreeMap<String, Document>,
}

/// `None` for what is not a file of this machine, such as a buffer that has never been saved.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let url = Url::parse(uri.as_str()).ok().filter(|url| url.scheme() == "file")?;
    url.to_file_path().ok()
}

pub fn name_of(uri: &Uri) -> Option<String> {
    path_of(uri)?.into_os_string().into_string().ok()
}

impl Documents {
    pub fn get(&self, uri: &Uri) -> Option<&Document> {
        self.open.get(&name_of(uri)?)
    }

    /// What the client calls a file, its version if it is open, and its positions.
    pub fn describe(&self, source: &Source) -> Option<(Uri, Option<i32>, Text)> {
        if let Some(Document { uri, version, text, .. }) = self.open.get(source.name()) {
            return Some((uri.clone(), Some(*version), text.clone()));
        }
        // A URL may have these as they are, and a URI may not.
        let url = Url::from_file_path(std::path::absolute(source.name()).ok()?).ok()?.to_string();
        let uri =
            "[]|^".chars().fold(url, |url, sign| url.replace(sign, &format!("%{:02X}", u32::from(sign))));
        Some((uri.parse().ok()?, None, Text::on_disk(source.clone(), self.encoding)))
    }
}
