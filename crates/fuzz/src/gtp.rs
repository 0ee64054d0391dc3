//! An input is all that a controller sends. In it, `@` stands for the path of a record.

use pathozero_inference::players::RandomPlayer;
use pathozero_rules::Rules;
use pathozero_serve::gtp;

use crate::{START, Target, game};

pub const TARGET: Target = Target { name: "gtp", seeds, feed };

fn seeds() -> Vec<Vec<u8>> {
    let game = game().record.game;
    let mut played = vec![format!("pathozero-terrain {}", game.start().terrain()).replace('/', "")];
    played.extend(game.steps().map(|(position, chosen)| {
        format!("play {} {}", position.side_to_move(), position.move_text(chosen).unwrap())
    }));
    played.extend(["final_score", "undo", "showboard"].map(String::from));
    [
        &played.join("\n"),
        "1 protocol_version\r\nname # why\nversion\nknown_command\tplay\nlist_commands\n2 quit",
        "boardsize 6\nkomi 0.5\nclear_board\ngenmove b\npathozero-terrain\nloadsgf \"@\" 1\n",
        "loadsgf @\ntime_settings 10 5 2\ngenmove b\ntime_left w 1.5 1\nreg_genmove w\ngenmove w",
    ]
    .map(Vec::from)
    .into()
}

fn feed(input: &[u8]) -> bool {
    // With no slash, `loadsgf` cannot wander over the machine.
    let pieces = input.split(|&byte| byte == b'/').collect::<Vec<_>>().concat();
    let input = pieces.split(|&byte| byte == b'@').collect::<Vec<_>>().join(START.as_bytes());
    let (player, mut output) = (Box::new(RandomPlayer::default()), Vec::new());
    gtp::serve(player, Rules::default(), 0, &input[..], &mut output).unwrap();

    let output = String::from_utf8(output).unwrap();
    let answers: Vec<_> = output.split_terminator("\n\n").collect();
    assert!(answers.len() <= input.split(|&byte| byte == b'\n').count());
    assert!(answers.iter().all(|answer| answer.starts_with(['=', '?'])), "{output}");
    answers.iter().all(|answer| answer.starts_with('='))
}
