//! `cunning run` on reactions.

use super::Desk;

#[test]
fn each_result_is_printed_and_then_the_tuples_oldest_first() {
    let desk = Desk::new();
    desk.write(
        "shop.rsp",
        "\u{feff}reaction(inp(key), (completion, failure), (event_source(A), out(missed(A)))).\r\n",
    );
    let input = "out(b(1, 'Two words'))\r\n\n % a note\nin(job(X)).\ninp(key)\nout(job([1, 2-3]))\nout(a)\nrd_all(b(_, Y), L)\n";
    let ran = desk.run_with_input("run shop.rsp --agent elf", input);
    let expected = "out(b(1,'Two words'))\nwaiting: in(job(X))\nfailed: inp(key)\nout(job([1,2-3]))\nserved: in(job([1,2-3]))\nout(a)\n\
        rd_all(b(_,Y),[b(1,'Two words')])\ntuples:\nb(1,'Two words')\nmissed(elf)\na\n";
    assert_eq!((ran.out.as_str(), ran.err.as_str(), ran.status), (expected, "", 0));
}

#[test]
fn several_files_are_centres_that_link_and_wait_moves_their_clock() {
    let desk = Desk::new();
    desk.write("dungeon.rsp", "reaction(time(900), true, barracks ? out(alarm)).");
    desk.write("barracks.rsp", "");
    let ran =
        desk.run_with_input("run dungeon.rsp barracks.rsp", "wait 899\nbarracks ? rdp(alarm)\nwait 1\n");
    assert_eq!(ran.out, "failed: rdp(alarm)\ntuples:\ntuples of barracks:\nalarm\n");
}

#[test]
fn a_bad_line_and_an_endless_chain_end_the_run_with_their_places() {
    let desk = Desk::new();
    desk.write("echo.rsp", "\nreaction(out(n(N)), completion, (in(n(N)), M is N + 1, out(n(M)))).");
    for (input, expected) in [
        ("out(a)\nouy(b)", "stdin:2:1"),
        ("out(a))", "stdin:1:7"),
        ("\n\nout(X)", "stdin:3:1"),
        ("wait soon", "stdin:1:1"),
        ("out(n(0))", "echo.rsp:2:10"),
    ] {
        let ran = desk.run_with_input("run echo.rsp --budget 100000", input);
        assert!(ran.status == 1 && ran.err.contains(expected), "{input}: {}", ran.err);
    }
}

#[test]
fn a_file_is_named_as_its_centre_is_and_a_wrong_name_is_a_warning() {
    let desk = Desk::new();
    let cell = "reaction(out(cry), post, (current_target(cell(N)@localhost:'20504'), keep@localhost:20505 ? out(N))).";
    ["cell(3).rsp", "cell.rsp"].into_iter().for_each(|name| desk.write(name, cell));
    desk.write("keep.rsp", "");
    let ran = desk.run_with_input("run keep.rsp cell(3).rsp", "cell(3)@localhost ? out(cry)\n");
    assert_eq!(ran.out, "out(cry)\ntuples:\n3\ntuples of cell(3):\ncry\n");
    assert!(ran.err.contains("`keep`, which was given no node, stands in"), "{}", ran.err);
    assert_eq!(desk.ok("check cell(3).rsp cell.rsp"), "cell(3).rsp: ok\ncell.rsp: 1 warning\n");
    assert!(desk.run_with_input("run cell.rsp", "").err.contains("never matches the centre's name"));
}

#[test]
fn with_no_game_a_sensor_reads_what_was_set_and_an_actuator_is_printed() {
    let desk = Desk::new();
    desk.write(
        "mill.rsp",
        "reaction(out(look), post, vane ? getEnv(wind, _)).
         reaction(getEnv(wind, W), (from_env, post, W > 5), sails ? setEnv(cloth, furled(W))).",
    );
    assert_eq!(desk.ok("check mill.rsp"), "mill.rsp: ok\n");
    let ran = desk.run_with_input("run mill.rsp", "in(x)\nset wind 9\nout(look)\ngetEnv(wind, 6)\n");
    let expected = "waiting: in(x)\nout(look)\ndo: setCloth(furled(9))\ngetEnv(wind,6)\ndo: setCloth(furled(6))\ntuples:\nlook\n";
    assert_eq!((ran.out.as_str(), ran.err.as_str()), (expected, ""));
}
