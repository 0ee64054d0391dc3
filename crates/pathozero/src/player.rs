//! Everything that can choose a move, behind one type.

use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pathozero_inference::mcts::{Goal, Gumbel, Selection};
use pathozero_inference::players::LoadPlayerError;
use pathozero_inference::{
    self as inference, Batched, Driver, MctsPlayer, PlayerError, PlayerSpec, Playout,
};

use crate::error::OfKind;
use crate::evaluator::Adapted;
use crate::{
    Analysis, Choice, Error, ErrorKind, Evaluator, Game, History, Position, Rng, Search, seeded_rng,
};

type Inner<G> = Box<dyn inference::Player<G>>;

/// Plays one game at a time, from either seat or both.
///
/// ```
/// use pathozero::{Game, History, Player, Position, seeded_rng};
///
/// let mut players = [Player::named("net:nodes=20")?, Player::named("alphabeta:depth=1")?];
/// let mut game = History::new(Position::start(&mut seeded_rng(&[1])));
/// while game.current().outcome().is_none() {
///     let choice = players[game.current().mover().index()].choose(&game)?;
///     game.play(choice.chosen)?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Player<G: Game = Position> {
    inner: Inner<G>,
    /// Makes another of its kind, for each thread of a match.
    pub(crate) another: Box<dyn Fn() -> Inner<G> + Send + Sync>,
    /// The size of its batches and of its tree, unless it needs a thread to itself. A player
    /// without a [`BatchEvaluator`](crate::BatchEvaluator) has batches of one.
    pub(crate) sharing: Option<Sharing>,
}

#[derive(Clone, Copy)]
pub(crate) struct Sharing {
    pub batch_size: usize,
    pub nodes: u32,
}

impl Player {
    /// A player of Pathogen as the command line names it: `random`, `alphabeta:depth=4`,
    /// `rollout:nodes=1000`, `net:level=club`, `net:model=FILE,ms=100` or `gtp:COMMAND`.
    ///
    /// `gtp:` runs its command, so do not pass on a name that a stranger has chosen.
    pub fn named(name: &str) -> Result<Self, Error> {
        let spec: PlayerSpec = name.parse().of_kind(ErrorKind::Invalid)?;
        let factory = spec.load().map_err(|error| match error {
            LoadPlayerError::Weights(cause) => ErrorKind::File.because(cause),
            LoadPlayerError::Engine(cause) => ErrorKind::Engine.because(cause),
        })?;
        let sharing = factory.shared_nodes().map(|nodes| Sharing { batch_size: 1, nodes });
        Ok(Self { sharing, ..Self::new(move || factory.player()) })
    }
}

impl<G: Game> Player<G> {
    /// Plays its best by tree search (PUCT), with a [`Model`](crate::Model) or an evaluator of your
    /// own.
    pub fn search(evaluator: impl Evaluator<G>, search: Search) -> Self {
        Self::searching(Adapted(evaluator), Selection::PUCT, search, 1)
    }

    /// Plays for training data, by Gumbel search with this many calls to the evaluator. Its moves
    /// vary with the seed, and each [`Choice::policy`] improves on the evaluator's own.
    pub fn explorer(evaluator: impl Evaluator<G>, simulations: u32) -> Self {
        Self::exploring(Adapted(evaluator), simulations, 1)
    }

    /// Plays by tree search (UCT) with a random playout for each node. It needs only the rules.
    pub fn rollout(search: Search) -> Self {
        Self::searching(Playout::default(), Selection::UCT, search, 1)
    }

    /// Plays whatever `choose` gives, for a game that is not over.
    ///
    /// ```
    /// use pathozero::{Game, History, Player, Position};
    ///
    /// let opportunist = Player::from_fn(|game: &History<Position>, rng| {
    ///     let position = game.current();
    ///     position.winning_move().unwrap_or_else(|| position.random_move(rng))
    /// });
    /// ```
    pub fn from_fn(
        choose: impl FnMut(&History<G>, &mut Rng) -> G::Move + Clone + Send + 'static,
    ) -> Self {
        Self::with_clones(choose, |choose| Box::new(Function { choose, rng: seeded_rng(&[]) }))
    }

    /// Forgets the last game. Unless it searches by time or on several threads, its moves then
    /// follow from the seed.
    pub fn new_game(&mut self, seed: u64) {
        self.inner.new_game(seed);
    }

    /// Chooses a move. It fails only if the game is over, or if an outside engine or a
    /// [`BatchEvaluator`](crate::BatchEvaluator) does.
    pub fn choose(&mut self, game: &History<G>) -> Result<Choice<G::Move>, Error> {
        if game.current().outcome().is_some() {
            return Err(ErrorKind::Invalid.because("the game is over, so there is no move to make"));
        }
        self.inner.choose(game).of_kind(ErrorKind::Engine)
    }

    /// What the last [`choose`](Self::choose) found, if it was by tree search.
    ///
    /// ```
    /// use pathozero::{Game, History, Player, Position, seeded_rng};
    ///
    /// let position = Position::start(&mut seeded_rng(&[1]));
    /// let mut player = Player::named("net:nodes=100")?;
    /// player.choose(&History::new(position))?;
    /// for candidate in player.analysis().unwrap().candidates.iter().take(3) {
    ///     let turn = position.move_text(candidate.choice).unwrap();
    ///     println!("{turn}: {} visits, prior {:.2}", candidate.visits, candidate.prior);
    /// }
    /// # Ok::<(), pathozero::Error>(())
    /// ```
    pub fn analysis(&self) -> Option<Analysis<G::Move>> {
        self.inner.analysis()
    }

    /// Caps the time for each coming [`choose`](Self::choose), as a game clock does. `None` lifts
    /// the cap. A player that does not search for its best move may ignore it.
    pub fn limit_time(&mut self, per_move: Option<Duration>) {
        self.inner.limit_time(per_move);
    }

    /// While `signal` is set, a search gives the best move that it has, at once.
    pub fn stop_when(&mut self, signal: Arc<AtomicBool>) {
        self.inner.stop_when(signal);
    }

    pub(crate) fn searching(
        evaluator: impl inference::Evaluator<G> + Clone + Send + 'static,
        selection: Selection,
        Search(search): Search,
        batch_size: usize,
    ) -> Self {
        let sharing = search.shared_nodes().map(|nodes| Sharing { batch_size, nodes });
        let make = move |it| Box::new(MctsPlayer::as_specified(it, selection, search)) as _;
        Self { sharing, ..Self::with_clones(evaluator, make) }
    }

    pub(crate) fn exploring(
        evaluator: impl inference::Evaluator<G> + Clone + Send + 'static,
        simulations: u32,
        batch_size: usize,
    ) -> Self {
        let goal = Goal::Explore(Gumbel { simulations: simulations.max(1), ..Gumbel::default() });
        let make = move |it| Box::new(MctsPlayer::new(it, Selection::PUCT, goal)) as _;
        let sharing = Some(Sharing { batch_size, nodes: simulations });
        Self { sharing, ..Self::with_clones(evaluator, make) }
    }

    /// Gives `work` the driver for games among these players.
    pub(crate) fn with_driver<T>(players: &[&Self], work: impl FnOnce(Driver<'_>) -> T) -> T {
        let all: Option<Vec<_>> = players.iter().map(|player| player.sharing).collect();
        let all = all.unwrap_or_default();
        let sizes = all.iter().map(|it| it.batch_size).filter(|&size| size > 1);
        let backend = Batched(sizes.min().unwrap_or(1));
        let nodes = all.iter().fold(0, |sum, it| it.nodes.saturating_add(sum));
        work(if backend.0 > 1 { Driver::new(&backend).for_trees_of(nodes) } else { Driver::CPU })
    }

    fn new(another: impl Fn() -> Inner<G> + Send + Sync + 'static) -> Self {
        let sharing = Some(Sharing { batch_size: 1, nodes: 0 });
        Self { inner: another(), another: Box::new(another), sharing }
    }

    /// The lock spares users from making their part `Sync`.
    fn with_clones<T: Clone + Send + 'static>(
        part: T,
        make: impl Fn(T) -> Inner<G> + Send + Sync + 'static,
    ) -> Self {
        let part = Mutex::new(part);
        Self::new(move || make(part.lock().unwrap_or_else(PoisonError::into_inner).clone()))
    }
}

impl<G: Game> fmt::Debug for Player<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Player({})", G::NAME)
    }
}

struct Function<F> {
    choose: F,
    rng: Rng,
}

impl<G: Game, F> inference::Player<G> for Function<F>
where
    F: FnMut(&History<G>, &mut Rng) -> G::Move + Send,
{
    fn new_game(&mut self, seed: u64) {
        self.rng = seeded_rng(&[seed]);
    }

    fn choose(&mut self, game: &History<G>) -> Result<Choice<G::Move>, PlayerError> {
        Ok(Choice::bare((self.choose)(game, &mut self.rng)))
    }
}
