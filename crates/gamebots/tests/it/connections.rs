use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use cunning_gamebots::{Connection, Disconnect};

fn pair() -> (Connection, TcpStream) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let other = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    (Connection::new(listener.accept().unwrap().0).unwrap(), other)
}

fn read(connection: &mut Connection) -> Result<String, Disconnect> {
    for _ in 0..60 {
        match connection.next_line()? {
            Some(line) => return Ok(line),
            None => connection.wait(Duration::from_secs(1)),
        }
    }
    panic!("no line came");
}

#[test]
fn lines_end_at_cr_or_lf_and_may_come_in_pieces() {
    let (mut connection, mut other) = pair();
    other.write_all(b"READY\r\n\nPING\rINIT {Name \xff").unwrap();
    assert_eq!([(); 2].map(|()| read(&mut connection).unwrap()), ["READY", "PING"]);
    assert_eq!(connection.next_line().unwrap(), None);
    other.write_all(b"}\n").unwrap();
    drop(other);
    assert_eq!(read(&mut connection).unwrap(), "INIT {Name \u{fffd}}");
    assert!(matches!(read(&mut connection), Err(Disconnect::Closed)));
}

#[test]
fn a_line_past_the_limit_is_refused_before_it_ends() {
    let (mut connection, mut other) = pair();
    let longest = "A".repeat(Connection::LONGEST_LINE);
    other.write_all(format!("{longest}\n{longest}A").as_bytes()).unwrap();
    assert_eq!(read(&mut connection).unwrap(), longest);
    assert!(matches!(read(&mut connection), Err(Disconnect::LineTooLong)));
}

#[test]
fn sending_to_one_that_does_not_read_fails_and_never_blocks() {
    let (mut connection, _other) = pair();
    let text = "A".repeat(1 << 20);
    let failure = (0..256).find_map(|_| connection.send(&text).err());
    assert!(matches!(failure, Some(Disconnect::NotReading)));
}
