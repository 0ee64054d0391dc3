//! Pathogen as a [`Game`].

use rand::RngExt;

use crate::movegen::has_winning_turn;
use crate::position::Stage;
use crate::setup::SETUP_CHOICES;
use crate::{
    Cells, Encoder, Encoding, Game, Move, Outcome, PolicyIndices, Position, Rng, Rules, Seat, Side,
    Symmetry, Terrain, WholeTurn, World, encoding,
};

impl Position {
    /// A generated terrain under the usual rules, before the first set-up choice.
    pub fn bare(rng: &mut Rng) -> Self {
        Self::new(Terrain::random(rng), Rules::default())
    }

    /// In the bits of a word that a set of cells leaves free.
    fn tokens_and_mover(&self) -> u64 {
        let [plague, doctor] =
            Side::BOTH.map(|side| self.token(side).map_or(0, |token| token.index() as u64 + 1));
        plague << 40 | doctor << 48 | (self.side_to_move() as u64) << 56
    }

    fn after_random_choices(self, choices: u8, rng: &mut Rng) -> Self {
        (0..choices).fold(self, |position, _| position.after(position.random_move(rng)))
    }
}

impl Game for Position {
    type Move = Move;

    const NAME: &'static str = "pathogen";
    const ENCODING: Encoding = encoding::ENCODING;
    const ENCODERS: &[Encoder<Self>] = encoding::ENCODERS;
    const SYMMETRIES: usize = Symmetry::COUNT;

    /// A generated terrain, with a finished random set-up.
    fn start(rng: &mut Rng) -> Self {
        Self::bare(rng).after_random_choices(SETUP_CHOICES, rng)
    }

    /// A generated terrain: bare half of the time, and otherwise with some random choices made, as
    /// against an opponent who cannot be predicted.
    fn start_in_setup(rng: &mut Rng) -> Self {
        let bare = Self::bare(rng);
        let made = if rng.random() { 0 } else { rng.random_range(1..SETUP_CHOICES) };
        bare.after_random_choices(made, rng)
    }

    /// A terrain whose colours are scattered with no rule, and a finished random set-up.
    fn unusual_start(rng: &mut Rng) -> Self {
        Self::new(Terrain::scattered(rng), Rules::default())
            .after_random_choices(SETUP_CHOICES, rng)
    }

    fn mover(&self) -> Seat {
        self.side_to_move().into()
    }

    fn outcome(&self) -> Option<Outcome> {
        match self.stage {
            Stage::Over(outcome) => Some(outcome),
            _ => None,
        }
    }

    fn turns_played(&self) -> u32 {
        self.turns.into()
    }

    fn append_moves(&self, moves: &mut Vec<Move>) {
        match self.stage {
            Stage::Setup(_) => moves.extend(self.legal_choices().map(Move::Setup)),
            Stage::Playing => self.append_turns(moves, |_, _| true),
            Stage::Over(_) => {}
        }
    }

    fn play_unchecked(&mut self, legal_move: Move) {
        match legal_move {
            Move::Setup(choice) => {
                let answer = self.choose(choice);
                debug_assert_eq!(answer, Ok(()));
            }
            Move::Pass => self.end_turn(),
            Move::Turn(turn) => self.take_turn(turn),
        }
    }

    fn encode(&self, planes: &mut [f32], globals: &mut [f32]) {
        encoding::encode::<{ encoding::CURRENT }>(self, planes, globals);
    }

    fn index_moves(&self, moves: &[Move], indices: &mut PolicyIndices) {
        encoding::index_moves::<{ encoding::CURRENT }>(self, moves, indices);
    }

    fn transformed(&self, symmetry: usize) -> Self {
        Symmetry::new(symmetry).position(self)
    }

    fn transformed_move(original: Move, symmetry: usize) -> Move {
        Symmetry::new(symmetry).whole_move(original)
    }

    fn winning_move(&self) -> Option<Move> {
        (self.stage == Stage::Playing).then(|| self.winning_turn())?.map(Move::Turn)
    }

    fn has_winning_move(&self) -> bool {
        self.stage == Stage::Playing && has_winning_turn(self)
    }

    fn is_legal(&self, candidate: Move) -> bool {
        match (self.stage, candidate) {
            (Stage::Playing, Move::Turn(turn)) => self.allows_turn(turn),
            _ => self.legal_moves().contains(&candidate),
        }
    }

    fn append_defences(&self, moves: &mut Vec<Move>) {
        if self.stage == Stage::Playing && self.turns + 1 < self.rules.turn_limit {
            self.append_parries(moves);
        } else {
            self.append_moves(moves);
        }
    }

    fn append_threats(&self, moves: &mut Vec<Move>) {
        if self.stage != Stage::Playing {
            return;
        }
        let first = moves.len();
        self.append_attacks(moves);
        let side = self.side_to_move();
        let markers = side.markers_per_turn();
        if self.stacks.can_settle_with(side, 2 * markers) {
            let threatens = |&it: &Move| self.after(it).stacks.can_settle_with(side, markers);
            let mut settling = self.legal_moves();
            settling.retain(|it| threatens(it) && !moves[first..].contains(it));
            moves.append(&mut settling);
        }
    }

    /// Uniform at each decision, and so not among whole turns.
    fn random_move(&self, rng: &mut Rng) -> Move {
        match self.stage {
            Stage::Playing => self.random_turn(rng),
            _ => self.legal_choices().take_random(rng).map_or(Move::Pass, Move::Setup),
        }
    }

    /// The pieces, the tokens and the side to move, which decide the routes.
    fn pattern(&self) -> Option<u64> {
        let [plague, doctor] = Side::BOTH.map(|side| self.pieces[side].bits());
        Some(hash([plague | self.tokens_and_mover(), doctor]))
    }

    /// All of a turn but its markers.
    #[inline]
    fn family(of: Move) -> Option<u64> {
        let Move::Turn(turn) = of else { return None };
        Some(with_piece(turn, (turn.token.index() << 8 | turn.opposing_token.index()) as u32))
    }

    /// What a turn does on the board, wherever the tokens go.
    #[inline]
    fn motif(of: Move) -> Option<u64> {
        let Move::Turn(turn) = of else { return None };
        Some(with_piece(turn, turn.marks.bits()))
    }

    /// Matches have shown that the Plague gains more from depth, and the Doctor from a wider choice.
    fn breadth(&self) -> f32 {
        match self.side_to_move() {
            Side::Plague => 0.7,
            Side::Doctor => 1.4,
        }
    }

    /// Covers the side to move, but not the turn number or the rule options.
    fn key(&self) -> u64 {
        let [ones, twos, fours] = self.stacks.height_bits();
        let sets = [
            self.terrain.cells(World::White),
            self.stacks.held(Side::Plague),
            ones,
            twos,
            fours,
            self.pieces[Side::Plague],
            self.pieces[Side::Doctor],
        ];
        let mut words = sets.map(Cells::bits);
        words[0] |= self.tokens_and_mover();
        hash(words)
    }
}

/// One number for where a turn's piece starts and ends, and for some other part of it.
const fn with_piece(turn: WholeTurn, other: u32) -> u64 {
    (other as u64) << 16 | (turn.from.index() << 8 | turn.to.index()) as u64
}

fn hash<const N: usize>(words: [u64; N]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(words.map(u64::to_le_bytes).as_flattened())
}
