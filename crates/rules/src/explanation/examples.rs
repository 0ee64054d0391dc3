//! A mistake for each refusal, all made in the course of one short game.

use crate::Refusal;

const GAME: [&str; 16] = [
    "C[Setup0]AW[ac][ae][af][bc][bd][be][ca][cb][cd][dc][de][df][ea][ec][ef][fa][fb][fd][fe]",
    "C[Setup0]AB[aa][ab][ad][ba][bb][bf][cc][ce][cf][da][db][dd][eb][ed][ee][fc][ff]",
    "C[Setup1]AB[bc]",
    "C[Setup1]AB[ce]",
    "C[Setup1]AB[da]",
    "C[Setup1]AB[ff]",
    "C[Setup2]AW[af]",
    "C[Setup2]AB[ba]",
    "C[Setup2]AW[ee]",
    "C[Setup2]AB[ef]",
    "C[Setup3]AW[ih]",
    "B[jj][ba][bb][bf][cf][ba][bb][bf][ba]",
    "W[jh][af][ae][ac][ae][ae][ae][ae][ae]",
    "B[hg][ef][df][af][ae][af][df][ef][af]",
    "W[ii][kh][ee][ce][cf][bf][ce][ce][ce][ce][ee]",
    "B[hh][cf][bf][bb][cf][cf][cf][cf]",
];

// How many of the game's nodes it takes to finish each stage.
const TERRAIN: usize = 2;
const MARKERS: usize = 6;
const PIECES: usize = 10;
const SETUP: usize = 11;

/// The mistake in words, and a record that ends with it.
pub(super) fn of(refusal: Refusal) -> (&'static str, String) {
    let (nodes, mistake, words) = mistake(refusal);
    (words, format!("(;FF[4]GM[41]SZ[6]\n;{}\n;{mistake})", GAME[..nodes].join("\n;")))
}

#[rustfmt::skip]
const fn mistake(refusal: Refusal) -> (usize, &'static str, &'static str) {
    use Refusal as R;
    match refusal {
        R::OffTheBoard => (1, "C[Setup0]AB[ag]", "The terrain names ag, but the rows end at f."),
        R::TerrainIncomplete => (1, "C[Setup1]AB[bc]", "A marker comes before the black cells are given."),
        R::TerrainComplete => (TERRAIN, "C[Setup0]AW[aa]", "All 36 cells have a colour, and aa is given another."),
        R::MarkerOnMarker => (TERRAIN + 1, "C[Setup1]AB[bc]", "The second marker goes on bc, like the first."),
        R::MarkersInLine => (TERRAIN + 1, "C[Setup1]AB[aa]", "The second marker goes on aa, in the quadrant of bc."),
        R::MarkersMissing => (MARKERS - 1, "C[Setup2]AW[af]", "The Doctor puts down a piece after three markers."),
        R::FifthMarker => (MARKERS, "C[Setup1]AB[eb]", "The Plague adds a fifth marker, on eb."),
        R::PieceOutOfOrder => (MARKERS, "C[Setup2]AB[ba]", "The Plague puts down the first piece."),
        R::PieceOnMarker => (MARKERS, "C[Setup2]AW[bc]", "The Doctor puts a piece on bc, which has a marker."),
        R::PieceOnPiece => (MARKERS + 1, "C[Setup2]AB[af]", "The Plague puts a piece on af, where the Doctor's stands."),
        R::WorldTaken => (MARKERS + 2, "C[Setup2]AW[ac]", "The Doctor has a piece on white af, and puts the other on white ac."),
        R::PieceCount => (PIECES, "C[Setup2]AW[aa]", "The Doctor adds a fifth piece, on aa."),
        R::TokenOutsideInner => (PIECES, "C[Setup3]AW[ig]", "The token goes on ig, two cells from the centre."),
        R::SetupUnfinished => (PIECES, GAME[SETUP], "The Plague takes a turn before the token is placed."),
        R::SecondToken => (SETUP, "C[Setup3]AW[hh]", "The token is on ih, and another goes on hh."),
        R::WrongSide => (SETUP, GAME[SETUP + 1], "The Doctor takes the first turn."),
        R::PanelCellExpected => (SETUP, "B[ba]", "The Plague names its piece on ba before it moves its token."),
        R::PanelCorner => (SETUP, "B[gg]", "The Plague moves its token to the corner gg."),
        R::NoRoute => (SETUP, "B[gi]", "From ih to gi is two steps left and one down, which neither ba nor ef can walk."),
        R::BoardCellExpected => (SETUP, "B[jj][ji]", "The Plague moves its token, and names the panel cell ji as its piece."),
        R::PieceCannotWalk => (SETUP, "B[jj][ef]", "The vector has two steps down, and the piece on ef is on the bottom row."),
        R::OffRoute => (SETUP, "B[jj][ba][bf]", "The piece on ba steps down to bf, but the next black cell is bb."),
        R::NotOpen => (SETUP, "B[jj][ba][bb][bf][cf][cf]", "The piece walks ba, bb, bf, cf, and marks cf: the trail leaves out the last cell."),
        R::UnevenSpread => (SETUP, "B[jj][ba][bb][bf][cf][ba][ba]", "The trail is ba, bb, bf, and ba gets two markers before the others have one."),
        R::TooFewDecisions => (SETUP, "B[jj][ba][bb][bf][cf][ba][bb][bf]", "The Plague places three markers, with open cells left for the fourth."),
        R::TooManyDecisions => (SETUP, "B[jj][ba][bb][bf][cf][ba][bb][bf][ba][bb]", "The Plague places a fifth marker."),
        R::TokenOccupied => (SETUP + 1, "W[jj]", "The Doctor moves its token to jj, where the Plague's stands."),
        R::VoluntaryPass => (SETUP + 1, "W[ih]", "The Doctor names its own token's cell, though it could move to jh. The option --voluntary-pass allows this."),
        R::Confined => (SETUP + 1, "W[ki]", "The Doctor moves its token to ki, two cells from the centre."),
        R::NotARotation => (SETUP + 1, "W[ii][ji]", "The Doctor takes the centre and names ji, but jj turns only to hj, hh or jh."),
        R::NoRouteAfterRotation => (SETUP + 1, "W[ii][hh]", "With the Plague's token on hh the vector is one step right and one down, which neither af nor ee can walk."),
        R::CureFirst => (SETUP + 3, "W[ii][kh][ee][ce][cf][bf][ee]", "The Doctor marks ee while ce, also on its trail, has a Plague marker."),
        R::GameOver => (GAME.len(), "W[ii]", "The Plague holds the whole bottom row, and the Doctor plays on."),
    }
}
