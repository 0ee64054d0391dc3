//! `review`

use pathozero_rules::{Rules, sgf};

use crate::desk::{Desk, random_game};
use crate::forms::{GAME, resigned, undeclared_big5};

const BLUNDER: &str = include_str!("blunder.sgf");

#[test]
fn each_turn_gets_a_comment_that_any_reader_can_take() {
    let desk = Desk::new();
    let game = random_game(3);
    let plain = sgf::write(&game).unwrap();
    desk.write("game.sgf", &plain);
    let (reviewed, _) = desk.run("review game.sgf --nodes 8 --threads 1", 0);

    let read = sgf::read(reviewed.as_bytes(), Rules::default()).remove(0).unwrap();
    assert_eq!(read.game.current(), game.current());
    assert!(read.comment.unwrap().contains("Reviewed by Pathozero at 8 nodes"));
    for (line, original) in reviewed.lines().zip(plain.lines()).skip(1) {
        let added =
            line.trim_end_matches(')').strip_prefix(original.trim_end_matches(')')).unwrap();
        if original.starts_with(";C[Setup") {
            assert_eq!(added, "");
        } else {
            let comment =
                added.strip_prefix("C[Pathozero: Plague ").unwrap().strip_suffix(']').unwrap();
            assert!(comment.contains("Best 1") && !comment.contains([';', ')', ']']), "{comment}");
        }
    }

    desk.run("review game.sgf --nodes 8 --threads 3 --out reviewed.sgf", 0);
    assert_eq!((desk.read("reviewed.sgf"), desk.read("game.sgf")), (reviewed, plain));
}

#[test]
fn a_second_review_replaces_the_first_and_keeps_the_records_own_comments() {
    let desk = Desk::new();
    let plain = sgf::write(&random_game(3)).unwrap();
    let commented = plain.replacen("\n;W[", "C[好棋]\n;W[", 1);
    desk.write("game.sgf", &commented.replace("SZ[6]", "SZ[6]GC[A friendly game.]"));
    desk.run("review game.sgf --nodes 1 --out first.sgf", 0);
    let (second, _) = desk.run("review first.sgf --nodes 2", 0);
    let summary =
        r#"GC[A friendly game. Reviewed by Pathozero at 2 nodes, with the network "net"."#;
    assert!(second.contains(summary), "{second}");
    assert!(second.contains("CA[UTF-8]") && second.contains("C[好棋 Pathozero: "), "{second}");
    assert_eq!(second, desk.run("review game.sgf --nodes 2", 0).0);
}

#[test]
fn a_review_keeps_all_that_people_wrote() {
    let desk = Desk::new();
    let typed = r"I asked Pathozero: why (not [1\])?";
    desk.write("game.sgf", &resigned().replacen("\n;W[", &format!("BL[60]C[{typed}]\n;W["), 1));
    let (first, _) = desk.run("review game.sgf --nodes 1", 0);
    desk.write("first.sgf", &first.replacen(".]\n;W[", ". I disagree.]\n;W[", 1));
    let (second, _) = desk.run("review first.sgf --nodes 1", 0);
    for kept in ["RE[W+R]", "DT[2026-03-14]", "EV[Spring cup (club)]", "BL[60]"] {
        assert!(first.contains(kept) && second.contains(kept), "{kept} in {second}");
    }
    assert!(second.contains(&format!("C[{typed} I disagree. Pathozero: Plague ")), "{second}");
    assert_eq!(second.matches("Best 1").count(), 4);
}

#[test]
fn the_summary_names_the_network_without_its_folder() {
    let desk = Desk::new();
    desk.save_network("v1.2(b)", 1);
    desk.write("game.sgf", GAME);
    let (first, _) = desk.run("review game.sgf --model ./v1.2(b) --nodes 1", 0);
    assert!(first.contains(r#"at 1 nodes, with the network "v1.2{b}". At the start"#), "{first}");
    desk.write("first.sgf", &first);
    assert_eq!(
        desk.run("review first.sgf --nodes 1", 0).0,
        desk.run("review game.sgf --nodes 1", 0).0
    );
}

#[test]
fn garbled_names_get_their_cause_and_cure() {
    let desk = Desk::new();
    std::fs::write(desk.path("game.sgf"), undeclared_big5()).unwrap();
    for line in ["review game.sgf --nodes 1", "check game.sgf"] {
        let (_, warning) = desk.run(line, 0);
        assert!(warning.contains("game.sgf: game 1: some of the text is not UTF-8"), "{warning}");
        assert!(warning.contains("CA[Big5]"), "{warning}");
    }
}

#[test]
fn a_review_replaces_only_a_review_that_nobody_has_added_to() {
    let desk = Desk::new();
    desk.write("game.sgf", GAME);
    for nodes in [1, 2] {
        desk.run(&format!("review game.sgf --nodes {nodes} --out out.sgf"), 0);
    }
    let review = desk.read("out.sgf");
    assert!(review.contains("at 2 nodes"));
    for mine in [GAME.repeat(3), review.repeat(2), review.replacen("C[Path", "C[Hm. Path", 1)] {
        desk.write("out.sgf", &mine);
        desk.refuses("review game.sgf --nodes 1 --out out.sgf", 1, "out.sgf: exists");
        assert_eq!(desk.read("out.sgf"), mine);
    }
}

#[test]
fn a_thrown_win_is_a_blunder_to_any_network() {
    let desk = Desk::new();
    desk.save_network("untrained", 1);
    desk.write("games.sgf", &(sgf::write(&random_game(1)).unwrap() + BLUNDER));
    let (reviewed, _) = desk.run("review games.sgf --game 2 --model untrained --nodes 1", 0);
    assert!(reviewed.contains(
        "C[Pathozero: Plague 0%, a forced win for the Doctor. Blunder: it costs 100 points. Best 1, Plague 100%"
    ));
    assert!(reviewed.contains("Plague: blunders 1, mistakes 0. Doctor: blunders 0"), "{reviewed}");
}

#[test]
fn bad_input_is_named_and_nothing_is_lost() {
    let desk = Desk::new();
    desk.write("game.sgf", BLUNDER);
    desk.write("illegal.sgf", &BLUNDER.replace("B[hi]", "B[ii]"));
    desk.refuses("review game.sgf --out ./game.sgf", 2, "the record itself");
    desk.write("notes.txt", "mine");
    desk.refuses("review game.sgf --out notes.txt", 1, "notes.txt: exists");
    desk.refuses("review illegal.sgf --out game.sgf", 1, "illegal.sgf: game 1, turn 21");
    desk.refuses("review missing.sgf", 1, "missing.sgf");
    desk.refuses("review game.sgf --game 2", 1, "no game 2");
    desk.refuses("review game.sgf --model game.sgf", 1, "game.sgf");
    desk.refuses("review game.sgf --nodes 0", 2, "--nodes");
    assert_eq!(desk.read("game.sgf"), BLUNDER);
}
