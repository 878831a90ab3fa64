//! SGF as editors and servers save it, and text diagrams.

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1252};
use zermelo_go::Colour::{Black, White};
use zermelo_go::{Position, Record};

fn read(bytes: impl AsRef<[u8]>) -> Result<Position, String> {
    let record = Record::read(bytes.as_ref()).map_err(|error| error.to_string())?;
    record.position(record.plays().count()).map_err(|error| error.message)
}

#[test]
fn every_way_to_write_a_position_reads_alike() {
    let expected = read("XX./XXO/...").unwrap().board;
    for text in [
        "(;SZ[3]AB[aa][ba][ab][bb]AW[cb])",
        "(;FF[4]SZ[3:3]AB[aa:bb]\r\nAW [cb] )",
        "\u{feff}From: a friend (really)\n\n( ;SiZe[3];AddBlack[aa:cb]\r;AE[ca]AW[cb])\u{1a}",
        "(SZ[3]HA[2]AB[aa][bb];W[cb];B[ab];W[tt];B[ba];W[])",
        "(;SZ[3]C[a \\] (;B[cc\\]) \\\\];B[aa](;W[cb](;B[ab];B[ba];B[bb])(;B[cc]))(;W[cc]))(;SZ[9])",
        "  A B C\n3 X X . 3\n2 x x o 2  # small letters too\n\n1 . + . 1\n",
        "$$B\n$$ +-------+\n$$ | X X . |\n$$ | X X O |\n$$ | . , . |\n$$ +-------+",
        "$$c Problem 1: find a\n$$ ---------\n$$ | # B a |\n$$ | Y Z W |\n$$ | x C M |\n$$ [a|Answer]",
        "$$ the corner\n$$ X X .\n$$ X X @\n$$ . . .",
        "$$ X X .\n$$ X X O\n$$ . . .\n# The end.\n####",
    ] {
        assert_eq!(read(text).map(|position| position.board), Ok(expected), "{text}");
    }
}

#[test]
fn a_second_byte_that_looks_like_a_bracket_does_not_end_a_comment() {
    let expected = read("(;SZ[3];B[bb])").unwrap().board;
    for (encoding, comment) in [
        (SHIFT_JIS, "この表"),
        (SHIFT_JIS, "評価する"),
        (GBK, "黑棋誠"),
        (BIG5, "黑棋成功"),
        (EUC_KR, "흑"),
        (WINDOWS_1252, "café"),
    ] {
        for declared in [format!("CA[{}]", encoding.name()), String::new()] {
            let text = format!("(;{declared}SZ[3]C[{comment}];B[bb])");
            assert_eq!(read(encoding.encode(&text).0).map(|p| p.board), Ok(expected), "{text}");
        }
    }
    let wide: Vec<u8> =
        "\u{feff}(;SZ[3]C[表];B[bb])".encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(read(wide).unwrap().board, expected);
}

#[test]
fn a_name_in_an_unnamed_encoding_costs_neither_the_komi_nor_a_move() {
    let cut_short = &"黒番".as_bytes()[..5];
    for name in [&b"Kosumi\x85"[..], b"\xc4\xd6\xdc", b"\xd7\xe5\xf0\xed\xfb\xe5", cut_short] {
        let file = [b"(;SZ[3]PB[", name, b"]KM[6.5];B[aa]C[", name, b"];W[bb])"].concat();
        let position = read(file).unwrap();
        assert_eq!(
            (position.komi.to_string(), position.board.occupied().len()),
            ("13/2".into(), 2)
        );
    }
}

#[test]
fn whatever_bytes_a_name_has_the_game_is_read_whole_or_refused() {
    let (mut rng, mut whole, mut doubted) = (fastrand::Rng::with_seed(2), 0, 0);
    for _ in 0..1000 {
        let name: Vec<u8> = (0..rng.usize(1..12)).map(|_| rng.u8(0x80..)).collect();
        let declared = rng.choice(["", "", "CA[GBK]", "CA[Shift_JIS]", "CA[UTF-8]"]).unwrap();
        let head = format!("(;{declared}SZ[3]PB[");
        match read([head.as_bytes(), &name, b"]KM[7];B[aa]C[", &name, b"]\n;W[bb])"].concat()) {
            Ok(Position { komi, board, .. }) => {
                assert_eq!((komi, board.occupied().len()), (7.into(), 2), "{name:x?}");
                whole += 1;
            }
            Err(message) => {
                assert!(message.contains("encoding is in doubt"), "{name:x?}: {message}");
                doubted += 1;
            }
        }
    }
    assert!(whole > 700 && doubted > 30, "{whole} read, {doubted} refused");
}

#[test]
fn komi_and_results_are_read_in_points() {
    for (properties, komi, result) in [
        ("AP[foxwq]KM[50]RU[Japanese]RE[B+1.5]", "1/2", "B+1.5"),
        ("AP[GNU Go:3.8]AP[foxwq]KM[350]RU[Chinese]RE[B+1.5]", "7", "B+3"),
        ("AP[foxwq]KM[700]RE[W+R]", "7", "W+R"),
        ("AP[foxwq]KM[6.5]RE[W+0.5]", "13/2", "W+0.5"),
        ("KM[650]RE[W+6.50]", "13/2", "W+6.50"),
        ("KM[50]RE[0]", "50", "0"),
        ("KM[3.75]RU[Chinese]RE[W+1.25]", "15/2", "W+2.5"),
        ("KM[2.75]RE[B+0.25]", "11/2", "B+0.5"),
        ("KM[7.5]RU[chinese]RE[B+0.75]", "15/2", "B+1.5"),
        ("KM[3.5]RU[Chinese]RE[B+0.5]", "7/2", "B+0.5"),
        ("KO[込5目半]RE[B+R]", "11/2", "B+R"),
        ("KO[コミ六目半]RE[B+R]", "13/2", "B+R"),
        ("KO[なし]RE[B+R]", "0", "B+R"),
    ] {
        let record = Record::read(format!("(;{properties})").as_bytes()).unwrap();
        let found = (record.start.komi.to_string(), record.result.unwrap(), record.unread_komi);
        assert_eq!(found, (komi.into(), result.into(), None), "{properties}");
    }
    let doubt = Record::read("(;KO[逆コミ5目])".as_bytes()).unwrap().unread_komi.unwrap();
    assert!(doubt.message.contains("may be the komi"), "{doubt}");
}

#[test]
fn a_game_that_lacks_its_last_bracket_ends_with_the_file_or_at_the_next_game() {
    let expected = read("(;SZ[3];B[aa];W[bb])").unwrap().board;
    for rest in ["", "\r\n", "\n(;GM[1]SZ[3];B[cc]"] {
        assert_eq!(read(format!("(;SZ[3];B[aa];W[bb]{rest}")).unwrap().board, expected, "{rest}");
    }
}

#[test]
fn a_record_gives_prisoners_komi_and_the_turn() {
    let position = read("(;SZ[5]KM[6,50];B[aa];W[ba];B[];W[ab])").unwrap();
    assert_eq!((position.prisoners, position.mover), ([0, 1], Black));
    assert_eq!(position.komi.to_string(), "13/2");
    assert_eq!(read("(;KM[375])").unwrap().komi.to_string(), "15/2");
    assert_eq!(read("(;HA[2]AB[dd][pp])").unwrap().mover, White);
    assert_eq!(read("(;AB[dd]PL[W])").unwrap().mover, White);
    assert_eq!(read("$$Wc Tesuji\n$$ X .").unwrap().mover, White);
}

#[test]
fn marks_last_until_the_next_move() {
    let record =
        Record::read(b"(;SZ[5]AB[aa][ee]AW[cc]TR[aa][bb]MA[cc]TW[ee]SQ[ca:da];B[ab])").unwrap();
    let Position { board, marks, .. } = record.position(0).unwrap();
    let points = |list| board.points(list).unwrap();
    assert_eq!((marks.safe, marks.dead), (points("A5"), points("C3 E1")));
    assert_eq!(marks.regions, [points("C5:D5")]);
    assert!(record.position(1).unwrap().marks.dead.is_empty());
}

#[test]
fn a_triangle_or_a_square_overrules_marked_territory() {
    let Position { board, marks, .. } =
        read("(;SZ[5]AB[aa:ba][ee][ae]TW[aa:ee]TR[aa]SQ[ee])").unwrap();
    assert_eq!(marks.dead, board.points("A1").unwrap());
}

#[test]
fn an_error_gives_its_place() {
    for (text, start) in [
        ("(;SZ[9]\n ;B[zz])", "line 2, column 3: B: \"zz\" is not a point"),
        ("(;SZ[21])", "line 1, column 3: SZ: a side must be 1 to 19"),
        ("(;GM[2])", "line 1, column 3: GM: game \"2\" is not Go"),
        ("(;KM[six])", "line 1, column 3: KM: the komi must be a number"),
        ("(;B[aa]\n;W[aa])", "line 2, move 2: White plays at A19, where there is a stone"),
        ("(;C[never closed", "line 1, column 3: C: the file ends before the `]`"),
        ("(;B[aa](;W[bb]", "line 1, column 15: the file ends before the `)`"),
        ("(;B[aa] ? )", "line 1, column 9: expected a property"),
        ("(;HA[3];W[aa])", "line 1, column 3: HA: the handicap stones are not placed"),
        ("(;SZ[2]AB[aa]AW[ab][ba])", "line 1: the chain at A2 has no liberty"),
        ("X..\nX.", "line 2: the row has 2 points, but the first has 3"),
        ("X.\n..\nsafe: B1", "line 3: there is no stone at B1"),
        ("X X # O\n. X # O", "line 1: `#` starts a comment, but points follow it"),
        ("$$W\n$$ 1 X .\n$$ 2 X .", "line 2: numbered moves are not read"),
        ("", "it holds neither SGF"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.starts_with(start), "{text}: {error}");
    }
}

#[test]
fn deep_nesting_and_damage_never_panic() {
    let deep = format!("(;SZ[3](;B[aa]){}{})", "(;C[]".repeat(200_000), ")".repeat(200_000));
    assert_eq!(read(deep).unwrap().board.occupied().len(), 1);
    let mut rng = fastrand::Rng::with_seed(5);
    let samples = [
        "(;SZ[3:4]KM[0.5]HA[2]AB[aa:ab]TR[aa];W[bb](;B[])(;B[cc]))",
        "X.O/.X.\nkomi: -1.5\ndead: A1:C2",
    ];
    let mut refused = 0;
    for _ in 0..20_000 {
        let mut bytes = rng.choice(samples).unwrap().as_bytes().to_vec();
        let at = rng.usize(..bytes.len());
        bytes[at] = if rng.bool() { rng.u8(..) } else { bytes[rng.usize(..bytes.len())] };
        refused += usize::from(read(bytes).is_err());
    }
    assert!((10_000..20_000).contains(&refused), "{refused}");
}

#[test]
fn a_record_that_names_no_rules_is_counted_by_area_only_if_its_komi_says_so() {
    let is_territory = |info| read(format!("(;{info})")).unwrap().rules.is_territory();
    assert_eq!(["KM[7.5]", "KM[3.75]", "KM[8]"].map(is_territory), [false; 3]);
    assert_eq!(["", "KM[6.5]", "KM[7.5]RU[Japanese]"].map(is_territory), [true; 3]);
}
