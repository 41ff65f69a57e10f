use super::*;

#[test]
fn a_bad_map_is_refused_with_its_line_and_column() {
    for (text, place, message) in [
        ("; ragged\nB...\n..\n...b", (3, 3), "this row has 2 cells, but the first has 4"),
        ("B...\n....b", (2, 5), "this row has 5 cells"),
        ("B...\n.x.b", (2, 2), "`x` is no kind of cell"),
        ("B.é.\n...b", (1, 3), "`é` is no kind of cell"),
        ("B. .\n...b", (1, 3), "` ` is no kind of cell"),
        ("\nB...\n....", (2, 1), "no base for the second seat"),
        ("...b", (1, 1), "no base for the first seat"),
        ("B..b\n.B..", (2, 2), "a second base"),
        ("; nothing", (1, 1), "no rows"),
        (&format!("Bb{}", "C".repeat(5000)), (1, 5001), "limit of 5000"),
    ] {
        let problem = Map::read(&Source::new("bad.map", text)).err().unwrap();
        let excerpt = problem.excerpt.as_ref().unwrap();
        assert!(problem.message.contains(message), "{problem}");
        assert_eq!((excerpt.line, excerpt.column), place, "{problem}");
    }
}

#[test]
fn a_map_reads_the_same_however_it_was_saved() {
    let read = |text| {
        let map = Map::read(&Source::new("saved.map", text)).unwrap();
        (map.structures, map.terrain.rocks().collect::<Vec<_>>(), map.terrain.width, map.terrain.height)
    };
    assert_eq!(read("B.#\nA.b\n"), read("\u{feff}; mine\r\n\r\n  B.# \r\n; more\r\n\tA.b\r\n\r\n"));
}
