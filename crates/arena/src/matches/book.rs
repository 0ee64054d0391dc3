//! Opening books: the starts from which pairs of games are played.

use pathozero_jobs::Progress;
use pathozero_rules::{Game, History, Rng, derive_seed, seeded_rng};
use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

/// The beginnings of games.
#[derive(Clone, Debug)]
pub struct Book<G: Game>(Starts<G>);

#[derive(Clone, Debug)]
enum Starts<G: Game> {
    /// One or more, all different.
    Listed(Vec<History<G>>),
    Generated(fn(&mut Rng) -> G),
}

impl<G: Game> Book<G> {
    /// Leaves out repeats and finished games, and is `None` if nothing else is there.
    pub fn new(mut openings: Vec<History<G>>) -> Option<Self> {
        let mut seen = FxHashSet::default();
        openings.retain(|it| it.current().outcome().is_none() && seen.insert(it.current().key()));
        (!openings.is_empty()).then_some(Self(Starts::Listed(openings)))
    }

    /// A book that never runs out.
    pub(super) fn generated(start: fn(&mut Rng) -> G) -> Self {
        Self(Starts::Generated(start))
    }

    /// A hash of the positions and their order.
    pub fn fingerprint(&self) -> u64 {
        match &self.0 {
            Starts::Listed(starts) => {
                derive_seed(&starts.iter().map(|it| it.current().key()).collect::<Vec<_>>())
            }
            Starts::Generated(start) => start(&mut seeded_rng(&[])).key(),
        }
    }

    /// What tells it from other books, for people.
    pub(crate) fn describe(&self) -> String {
        if matches!(self.0, Starts::Generated(_)) {
            return "played set-ups".to_owned();
        }
        let fingerprint = self.fingerprint();
        if Self::even().is_some_and(|even| even.fingerprint() == fingerprint) {
            return "even openings".to_owned();
        }
        format!("book {fingerprint:016x}")
    }

    /// Warns if a match of this many pairs has to play a start twice.
    pub(crate) fn warn_if_short(&self, pairs: u32, progress: &dyn Progress) {
        if let Starts::Listed(starts) = &self.0
            && starts.len() < pairs as usize
        {
            progress.note(&format!(
                "warning: the book has {} openings for {pairs} pairs, so openings repeat \
                 under other symmetries; related games make an interval somewhat too narrow",
                starts.len()
            ));
        }
    }

    /// The openings that a match of this length and seed does not reach, or all if it leaves none.
    pub(crate) fn left_after(&self, pairs: u32, seed: u64) -> Self {
        let Starts::Listed(listed) = &self.0 else { return self.clone() };
        let left = (pairs.into()..listed.len() as u64).map(self.starts(seed));
        Self::new(left.collect()).unwrap_or_else(|| self.clone())
    }

    /// The start of each pair in a match with this seed. A book that runs out begins again under
    /// another symmetry, so that players without chance seldom repeat their games.
    pub(super) fn starts(&self, seed: u64) -> impl Fn(u64) -> History<G> + Sync + use<G> {
        let mut starts = self.0.clone();
        if let Starts::Listed(listed) = &mut starts {
            listed.shuffle(&mut seeded_rng(&[seed]));
        }
        move |pair| match &starts {
            Starts::Listed(listed) => {
                let (round, place) = (pair as usize / listed.len(), pair as usize % listed.len());
                transformed(&listed[place], round % G::SYMMETRIES)
            }
            Starts::Generated(start) => History::new(start(&mut seeded_rng(&[seed, pair]))),
        }
    }
}

fn transformed<G: Game>(opening: &History<G>, symmetry: usize) -> History<G> {
    let mut image = History::new(opening.start().transformed(symmetry));
    for &played in opening.moves() {
        image.play_unchecked(G::transformed_move(played, symmetry));
    }
    image
}
