//! Passes and the turn limit, which random games seldom reach.

use pathozero_rules::{
    Accepted, Action, Cell, Diagram, Game, Move, Outcome, PanelCell, Position, Refusal, Rules,
    Seat, Side, Stack, Turn, sgf,
};

use crate::games::{CLEAN, actions, cells, read_one};

/// Each white piece is alone in its row and column. Each black piece is in a corner, where two
/// opposing settlements can wall it in.
fn walled_in(stuck: &[Side], tokens: &str) -> Position {
    let mut stacks = [Stack::Empty; Cell::COUNT];
    for &side in stuck {
        for wall in cells(["da ad", "ea fd"][side]) {
            stacks[wall.index()] = Stack::Settlement(side.opponent());
        }
    }
    let token = |side: Side| match actions(tokens)[side as usize] {
        Action::Panel(cell) => cell,
        Action::Board(cell) => panic!("{cell} is not on the panel"),
    };
    let diagram = Diagram {
        white: cells("ba ca ab ac fb fc de ef"),
        stacks,
        pieces: [cells("aa de"), cells("fa ef")],
        tokens: Some(Side::BOTH.map(token)),
        turns: 20,
        rules: Rules::default(),
    };
    Position::try_from(&diagram).unwrap()
}

#[test]
fn a_plague_that_cannot_move_must_pass_and_nothing_moves() {
    let position = walled_in(&[Side::Plague], "gi hh");
    assert_eq!(position.legal_moves(), [Move::Pass]);
    let mut turn = Turn::new(&position).unwrap();
    assert_eq!(turn.legal().collect::<Vec<_>>(), actions("gi"));
    assert_eq!(turn.decide(actions("jj")[0]), Err(Refusal::NoRoute));
    assert_eq!(turn.decide(actions("gi")[0]), Ok(Accepted::Passed));

    let next = position.after(Move::Pass);
    assert_eq!(Diagram::from(&next), Diagram { turns: 21, ..Diagram::from(&position) });
    assert!(!next.legal_moves().contains(&Move::Pass));
}

#[test]
fn a_forced_pass_may_name_the_cell_that_both_tokens_share() {
    let position = walled_in(&[Side::Plague], "jh jh");
    assert_eq!(position.parse_move(Side::Plague, "jh"), Ok(Move::Pass));
    let refusal = { position.after(Move::Pass) }.play(Side::Doctor, &actions("jh")).unwrap_err();
    assert_eq!(refusal.refusal, Refusal::TokenOccupied);
}

#[test]
fn passes_by_both_sides_keep_the_lockdown_and_run_to_the_turn_limit() {
    let mut position = walled_in(&Side::BOTH, "gi ii");
    while position.outcome().is_none() {
        assert_eq!(position.legal_moves(), [Move::Pass]);
        assert_eq!(position.token(Side::Doctor), Some(PanelCell::CENTRE));
        let outside = { position }.play(position.side_to_move(), &actions("ki")).unwrap_err();
        assert_eq!(outside.refusal, Refusal::Confined);
        position.play_unchecked(Move::Pass);
    }
    assert_eq!((position.outcome(), position.turns_played()), (Some(Outcome::Draw), 99));
}

#[test]
fn a_win_on_the_last_turn_counts_and_a_turn_after_the_limit_is_refused() {
    let read = |turn_limit| {
        sgf::read(CLEAN.as_bytes(), Rules::default().with_turn_limit(turn_limit)).remove(0)
    };
    assert_eq!(read(5).unwrap().game.current().outcome(), Some(Outcome::Win(Seat::First)));
    let late = read(4).unwrap_err();
    assert_eq!((late.code(), late.turns), (Some("Ex29"), 4));
}

#[test]
fn a_voluntary_pass_needs_the_rule_option() {
    let (opening, _) = CLEAN.split_once(";W[jh]").unwrap();
    let record = format!("{opening};W[ih];B[jj])");
    let refused = read_one(&record).unwrap_err();
    assert_eq!((refused.code(), refused.turns), (Some("Ex28"), 1));

    let lenient = Rules::default().with_voluntary_pass(true);
    let game = sgf::read(record.as_bytes(), lenient).remove(0).unwrap().game;
    assert!(game.moves().ends_with(&[Move::Pass, Move::Pass]));
}
