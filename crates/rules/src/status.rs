//! The answers to a decision, with PathogenEngine's four-character codes.

/// A decision was legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accepted {
    /// It was a pass, and the turn is over.
    Passed,
    /// Next comes a rotation, a piece or a step.
    KeepMoving,
    /// Next comes a marker.
    PlaceMarker,
    /// The turn is over.
    TurnOver,
}

impl Accepted {
    /// The status code.
    pub const fn code(self) -> &'static str {
        match self {
            Self::Passed => "Ix00",
            Self::KeepMoving => "Ix01",
            Self::PlaceMarker => "Ix0b",
            Self::TurnOver => "Ix02",
        }
    }
}

macro_rules! refusals {
    ($($name:ident $code:literal $reason:literal,)*) => {
        /// The rule that a decision broke. A refused decision changes nothing.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
        #[non_exhaustive]
        pub enum Refusal {
            $(#[doc = $reason] #[error($reason)] $name,)*
        }

        impl Refusal {
            /// Every refusal, in the order of their codes.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The status code. `Ex22` serves two refusals.
            pub const fn code(self) -> &'static str {
                match self {
                    $(Self::$name => $code,)*
                }
            }
        }
    };
}

refusals! {
    TokenOccupied "Ex00" "the opponent's token is on that cell",
    Confined "Ex01" "this side is confined to the inner area of the panel",
    UnevenSpread "Ex0C" "the Plague must mark an open cell that has had the fewest markers this turn",
    NotARotation "Ex0F" "that cell is not a rotation of the Plague's token about the centre",
    FifthMarker "Ex10" "the set-up has only four markers",
    MarkersInLine "Ex11" "no two set-up markers may share a row, a column or a quadrant",
    TerrainComplete "Ex12" "the terrain is already complete",
    TerrainIncomplete "Ex13" "the terrain must be complete before the rest of the set-up",
    MarkersMissing "Ex14" "the four set-up markers come before any piece or token",
    OffTheBoard "Ex16" "that cell is not on the board",
    PieceCount "Ex17" "exactly four pieces come between the markers and the token",
    PieceOutOfOrder "Ex18" "the pieces are put down by Doctor, Plague, Doctor, Plague",
    PieceOnMarker "Ex19" "a piece may not start on a marker, so each world needs two cells without one",
    SecondToken "Ex1a" "the token is already on the panel",
    TokenOutsideInner "Ex1b" "the token must start in the inner area of the panel",
    SetupUnfinished "Ex1c" "the set-up must be finished before the first turn",
    MarkerOnMarker "Ex1d" "two set-up markers may not share a cell",
    WorldTaken "Ex1e" "a side's second piece must go in the other world",
    PieceOnPiece "Ex1f" "a piece may not start on another piece",
    NoRoute "Ex20" "no piece can walk the vector that this panel cell gives",
    PieceCannotWalk "Ex21" "no piece of the mover's on that cell can walk the vector",
    NoRouteAfterRotation "Ex22" "no piece can walk the vector that this rotation gives",
    NotOpen "Ex22" "a marker must go on an open cell of the trail",
    OffRoute "Ex23" "that is not the next cell of a route that can be finished",
    CureFirst "Ex24" "the Doctor must first cure the open cells that have Plague markers",
    PanelCorner "Ex25" "the corners are not part of the panel",
    PanelCellExpected "Ex26" "a panel cell is needed here, not a board cell",
    BoardCellExpected "Ex27" "a board cell is needed here, not a panel cell",
    VoluntaryPass "Ex28" "a side that can move may not pass",
    GameOver "Ex29" "the game is over",
    WrongSide "Ex2a" "it is the other side's move",
    TooFewDecisions "Ex2b" "the turn stops before its last decision",
    TooManyDecisions "Ex2c" "the turn goes on after its last decision",
}

impl Refusal {
    /// Refuses if the rule is `broken`.
    pub(crate) const fn when(self, broken: bool) -> Result<(), Self> {
        if broken { Err(self) } else { Ok(()) }
    }
}
