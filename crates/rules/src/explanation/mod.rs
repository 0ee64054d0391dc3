//! What each status code means, with an example.

mod examples;

use std::fmt;

use crate::{Position, Refusal, Rules, sgf};

/// One meaning of a status code.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The code, as PathogenEngine spells it.
    pub code: &'static str,
    /// The rule that was broken, or the news that the code brings.
    pub meaning: String,
    /// A case in which the code is given.
    pub example: &'static str,
    /// For an error, the example as a record, whose last node is refused.
    pub record: Option<String>,
}

/// The codes that are not errors, each with its meaning and an example.
const NOTICES: [[&str; 3]; 13] = [
    [
        "Ix00",
        "passed; the turn is over",
        "No piece can move, so the Doctor names its own token's cell.",
    ],
    [
        "Ix01",
        "accepted; next comes a rotation, a piece or a step",
        "The Plague moves its token, and must now name a piece.",
    ],
    [
        "Ix02",
        "accepted; the turn is over",
        "The Plague places its fourth marker, or the last that has an open cell.",
    ],
    [
        "Ix03",
        "your turn",
        "The Plague has finished its turn, so the Doctor's client is told to move.",
    ],
    [
        "Ix04",
        "you won",
        "Your turn joined two edges. At the turn limit, it goes to the side that moved last.",
    ],
    [
        "Ix05",
        "you lost",
        "The opponent's turn joined two edges. At the turn limit, it goes to the side that did not move last.",
    ],
    [
        "Ix06",
        "a connection dropped",
        "Our server is stopped in mid-batch. PathogenEngine defines this code, and never sends it.",
    ],
    [
        "Ix07",
        "in a simulation: the opponent's turn",
        "After SAVE, a client finishes its own turn, and will now play the other side's.",
    ],
    [
        "Ix08",
        "in a simulation: your turn",
        "A client finishes the turn that it played for the other side.",
    ],
    [
        "Ix09",
        "in a simulation: the game is over, and the opponent moved last",
        "The turn that a client played for the other side wins. It must send RETURN or CLEAR.",
    ],
    [
        "Ix0a",
        "in a simulation: the game is over, and you moved last",
        "A client's own turn wins. It must send RETURN or CLEAR.",
    ],
    [
        "Ix0b",
        "accepted; next comes a marker",
        "A piece makes its last step, and leaves an open cell on its trail.",
    ],
    [
        "Wx00",
        "ends a list of legal actions",
        "QUERY is answered by a count, that many actions, and this code.",
    ],
];

impl Explanation {
    /// Every meaning of every code, in the order of the codes.
    pub fn all() -> impl Iterator<Item = Self> {
        let errors = Refusal::ALL.iter().map(|&refusal| {
            let (example, record) = examples::of(refusal);
            Self {
                code: refusal.code(),
                meaning: refusal.to_string(),
                example,
                record: Some(record),
            }
        });
        errors.chain(NOTICES.into_iter().map(|[code, meaning, example]| Self {
            code,
            meaning: meaning.to_owned(),
            example,
            record: None,
        }))
    }

    /// The meanings of a code in any case: none if it is unknown, and two for `Ex22`.
    pub fn of(code: &str) -> impl Iterator<Item = Self> {
        Self::all().filter(move |known| known.code.eq_ignore_ascii_case(code.trim()))
    }

    /// The position in which the example's last node is played.
    fn position(&self) -> Option<Position> {
        let (legal_part, _) = self.record.as_ref()?.rsplit_once(';')?;
        let record = sgf::read(format!("{legal_part})").as_bytes(), Rules::default()).pop()?;
        Some(*record.ok()?.game.current())
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}\n\nExample: {}", self.code, self.meaning, self.example)?;
        if let Some(position) = self.position() {
            write!(f, "\n\n{position}")?;
        }
        if let Some(record) = &self.record {
            write!(f, "\n\nThe last node of this record is refused:\n{record}")?;
        }
        Ok(())
    }
}
