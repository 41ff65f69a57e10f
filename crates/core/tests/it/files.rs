use std::fs;

use cunning_core::games::{Files, decode, encode};

#[test]
fn a_name_cannot_lead_out_of_the_folder() {
    let root = tempfile::tempdir().unwrap();
    let (folder, secret) = (root.path().join("my"), root.path().join("secret.txt"));
    fs::create_dir(&folder).unwrap();
    fs::write(&secret, "secret").unwrap();
    let mut names = vec!["../secret.txt", secret.to_str().unwrap()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&secret, folder.join("link.txt")).unwrap();
        names.push("link.txt");
    }
    for name in names {
        assert!(Files::in_folder(&folder).open(name).unwrap_err().message.contains("outside the folder"));
    }
}

#[test]
fn stored_files_hold_what_was_opened_and_never_read_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("used.txt"), "before").unwrap();
    fs::write(folder.path().join("private.txt"), "private").unwrap();
    let mut files = Files::in_folder(folder.path());
    files.open("used.txt").unwrap();
    fs::write(folder.path().join("used.txt"), "after").unwrap();
    assert_eq!(files.look_up("used.txt").unwrap().text(), "after");

    let mut stored: Files = decode(&encode(&files)).unwrap();
    assert_eq!(stored.open("used.txt").unwrap().text(), "before");
    assert!(stored.open("private.txt").is_err());
}
