//! What the bytes mean.

use pathozero_rules::{Action, Actions, Cell, PanelCell, Turn};

/// A panel cell's byte is its index plus this.
const FIRST_PANEL_BYTE: u8 = 100;
const CODE_LEN: usize = 4;
const END_OF_LIST: &str = "Wx00";

/// The codes that answer no decision. Those that do are `Accepted` and `Refusal`.
pub(super) mod notice {
    pub const YOUR_TURN: &str = "Ix03";
    /// This and the next are also sent at the turn limit, where nobody has won.
    pub const OVER_AFTER_YOUR_TURN: &str = "Ix04";
    pub const OVER_AFTER_THEIR_TURN: &str = "Ix05";
    pub const BROKEN_OFF: &str = "Ix06";
    pub const SIMULATE_THEIR_TURN: &str = "Ix07";
    pub const SIMULATE_YOUR_TURN: &str = "Ix08";
    pub const SIMULATION_OVER_AFTER_THEIR_TURN: &str = "Ix09";
    pub const SIMULATION_OVER_AFTER_YOUR_TURN: &str = "Ix0a";
}

/// One byte from a client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Request {
    Decide(Action),
    Query,
    Save,
    Return,
    Clear,
    Stray,
}

impl From<u8> for Request {
    fn from(byte: u8) -> Self {
        let action = match byte {
            255 => return Self::Query,
            254 => return Self::Save,
            253 => return Self::Return,
            252 => return Self::Clear,
            FIRST_PANEL_BYTE.. => {
                PanelCell::from_index((byte - FIRST_PANEL_BYTE).into()).map(Action::Panel)
            }
            _ => Cell::from_index(byte.into()).map(Action::Board),
        };
        action.map_or(Self::Stray, Self::Decide)
    }
}

pub(super) const fn byte_of(action: Action) -> u8 {
    match action {
        Action::Board(cell) => cell.index() as u8,
        Action::Panel(cell) => FIRST_PANEL_BYTE + cell.index() as u8,
    }
}

/// The answer to a command.
pub(super) fn list(actions: Actions) -> Vec<u8> {
    let count = actions.len() as u8;
    [count].into_iter().chain(actions.map(byte_of)).chain(END_OF_LIST.bytes()).collect()
}

/// A status code, and then a tensor.
pub(super) fn frame(code: &str, tensor: impl IntoIterator<Item = u8>) -> Vec<u8> {
    code.bytes().chain(tensor).collect()
}

pub(super) type Tensor = [u8; Turn::REFERENCE_TENSOR_LEN];

/// A status code as it was received, which may be any four bytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Code(pub [u8; CODE_LEN]);

impl Code {
    pub fn is(self, known: &str) -> bool {
        self.0.eq_ignore_ascii_case(known.as_bytes())
    }

    pub fn is_well_formed(self) -> bool {
        let [kind, x, digits @ ..] = self.0.map(|byte| byte.to_ascii_lowercase());
        b"iwe".contains(&kind) && x == b'x' && digits.iter().all(u8::is_ascii_hexdigit)
    }

    pub fn text(self) -> String {
        self.0.escape_ascii().to_string()
    }
}
