//! Only a user's own studio and game can speak to each other.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};

use cunning_attach::handshake::{self, GREETING};
use cunning_attach::secret::{LENGTH, Secret};
use cunning_attach::wire::{self, News, Order};
use cunning_core::Source;

use crate::Game;

/// All that comes until the game hangs up. The line may be reset, with a request unread.
fn heard(mut stream: TcpStream) -> Vec<u8> {
    let mut heard = Vec::new();
    let ended = stream.read_to_end(&mut heard);
    assert!(!ended.is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock));
    heard
}

#[test]
fn a_caller_without_the_greeting_is_told_nothing() {
    let game = Game::new();
    for opening in ["GET / HTTP/1.1\r\nHost: localhost\r\n\r\n", "cunning attach 1\n"] {
        let mut stream = game.connect();
        stream.write_all(opening.as_bytes()).unwrap();
        assert!(heard(stream).is_empty() && !game.link.is_attached());
    }
}

#[test]
fn a_caller_without_the_secret_can_neither_read_nor_reload() {
    let mut game = Game::new();
    let mut stream = game.connect();
    stream.write_all(format!("{GREETING}{}", "0".repeat(LENGTH)).as_bytes()).unwrap();
    let mut answer = [0; 2 * LENGTH];
    stream.read_exact(&mut answer).unwrap();
    // The game's own signature is the only one that a stranger has.
    let order = wire::line(&Order::Reload(Source::new("guard.scxml", "<scxml/>")));
    stream.write_all(&[&answer[LENGTH..], &order].concat()).unwrap();
    assert!(heard(stream).is_empty());
    game.link.frame(0);
    assert!(!game.link.is_attached() && game.link.reloads().is_empty());
}

#[test]
fn a_studio_refuses_a_game_with_another_secret_or_one_reached_through_another_port() {
    let game = Game::new();
    let refusal = handshake::introduce(&game.connect(), &Secret::fresh().unwrap()).unwrap_err();
    assert_eq!(refusal.kind(), io::ErrorKind::PermissionDenied);

    let relay = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let studio = TcpStream::connect(relay.local_addr().unwrap()).unwrap();
    let (near, far) = (relay.accept().unwrap().0, game.connect());
    std::thread::spawn(move || {
        io::copy(&mut (&near).take((GREETING.len() + LENGTH) as u64), &mut &far)?;
        io::copy(&mut (&far).take(2 * LENGTH as u64), &mut &near)
    });
    let refusal = handshake::introduce(&studio, &Secret::of_user().unwrap()).unwrap_err();
    assert_eq!(refusal.kind(), io::ErrorKind::PermissionDenied);
}

#[test]
fn callers_that_say_nothing_do_not_keep_the_studio_out() {
    let mut game = Game::new();
    let _silent: Vec<_> = (0..100).map(|_| game.connect()).collect();
    let mut studio = game.call(&[]);
    game.hear(&mut studio, |news| matches!(news, News::Game(_)).then_some(()));
}

#[cfg(unix)]
#[test]
fn the_secret_is_private_and_one_that_was_exposed_or_damaged_is_replaced() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("secret");
    let read = || {
        let secret = Secret::kept_in(folder.path()).unwrap().reveal().to_owned();
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        secret
    };
    let first = read();
    assert_eq!(read(), first);
    fs::set_permissions(&path, Permissions::from_mode(0o644)).unwrap();
    assert_ne!(read(), first);
    fs::write(&path, "cunning secret 1\n\n").unwrap();
    let mended = read();
    assert_eq!((mended.len(), read()), (LENGTH, mended));
}
