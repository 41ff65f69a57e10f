//! No stale figures, no command that the user did not name, and no process left behind.

use super::{desk_with_heist, take_log, take_requests, twisted};
use crate::Desk;
use crate::lab::stored;

const JOB: &str = "tournament ./heist bold watch --seeds 40 --jobs 1";

/// A wrong answer has stopped the job after 30 matches.
fn desk_with_stopped_job() -> Desk {
    let desk = twisted("if ((globalThis.count = (globalThis.count ?? 0) + 1) > 30) answer.winner = 9");
    desk.refused(JOB, "is wrong");
    assert_eq!((stored(&desk, "lab.db"), take_requests(&desk).len()), (30, 31));
    desk.write("heist/twist.js", "");
    desk
}

#[test]
fn a_finished_job_is_played_afresh() {
    let desk = desk_with_heist();
    assert_eq!(desk.json(JOB)["ratings"][0]["brain"], "bold");
    desk.write("heist/twist.js", "answer.winner = 1");
    assert_eq!(desk.json(JOB)["ratings"][0]["brain"], "watch");
    assert_eq!(take_requests(&desk).len(), 80);
}

#[test]
fn a_stopped_job_resumes_once_some_of_its_matches_have_ended_as_before() {
    let desk = desk_with_stopped_job();
    let ran = desk.run(JOB);
    assert!(ran.err.contains("30 matches were already in"), "{}", ran.err);
    assert_eq!(take_requests(&desk).len(), 8 + 10);
    assert_eq!((desk.ok(JOB), take_requests(&desk).len()), (ran.out, 40));
}

#[test]
fn a_stopped_job_starts_again_if_its_files_or_its_results_have_changed() {
    for (file, addition, requests) in [
        ("twist.js", "answer.scores[0] += 1", 8 + 40),
        ("game.mjs", "// edited", 40),
        ("rules.toml", "# edited", 40),
        ("brains/guard.txt", " ", 40),
    ] {
        let (desk, file) = (desk_with_stopped_job(), format!("heist/{file}"));
        desk.write(&file, &(desk.read(&file) + addition));
        assert!(!desk.run(JOB).err.contains("already"), "{file}");
        assert_eq!(take_requests(&desk).len(), requests, "{file}");
    }
}

#[test]
fn a_results_file_starts_no_program() {
    let desk = desk_with_heist();
    desk.ok(JOB);
    take_log(&desk, "starts");
    let file = rusqlite::Connection::open(desk.path("lab.db")).unwrap();
    let id: String = file.query_row("SELECT min(id) FROM matches", [], |row| row.get(0)).unwrap();
    desk.refused(&format!("replay lab.db@{id} --verify"), "have no replay");
    file.execute("UPDATE setups SET game = './heist'", []).unwrap();
    desk.refused(&format!("why lab.db@{id} --tick 1"), "have no replay");
    assert!(take_log(&desk, "starts").is_empty());
}

/// The game and a child of its own each hold a connection, which closes only when that process ends.
#[cfg(unix)]
#[test]
fn no_process_outlives_the_command_even_one_that_is_killed() {
    use std::io::Read;

    for is_killed in [false, true] {
        let desk = desk_with_heist();
        let listener = std::os::unix::net::UnixListener::bind(desk.path("heist/alive")).unwrap();
        // Neither ends when its input closes. The game answers once it has been sent a byte.
        let connect = "require('node:net').connect('alive')";
        let game = format!(
            "require('node:child_process').spawn('node', ['-e', `{connect}`], {{ stdio: 'inherit' }});
             {connect}.on('data', () => console.log(JSON.stringify({{ scores: [0, 0] }})));"
        );
        desk.write("heist/stubborn.cjs", &game);
        desk.edit("heist/cunning.toml", "game.mjs", "stubborn.cjs");
        let mut command = desk.command("match ./heist").spawn().unwrap();
        let mut connections = [(); 2].map(|()| listener.accept().unwrap().0);
        match is_killed {
            true => command.kill().unwrap(),
            false => connections.iter_mut().for_each(|it| _ = std::io::Write::write(it, b"!")),
        }
        assert_eq!(command.wait().unwrap().success(), !is_killed);
        for mut connection in connections {
            // Only so that a failure is not a hang.
            connection.set_read_timeout(Some(std::time::Duration::from_secs(120))).unwrap();
            let end = connection.read(&mut [0]).map_err(|error| error.kind());
            assert!(matches!(end, Ok(0) | Err(std::io::ErrorKind::ConnectionReset)), "{end:?}");
        }
    }
}
