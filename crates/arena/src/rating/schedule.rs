//! Who plays whom.

/// A way to choose the matches among players in a given order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schedule {
    /// Everyone plays everyone.
    RoundRobin,
    /// Each of the first so many players plays each of the rest.
    Gauntlet(usize),
    /// Each plays those who are at most this many places away.
    Neighbours(usize),
}

impl Schedule {
    /// The places of the two players in each match.
    pub(super) fn matches(self, players: usize) -> impl Iterator<Item = [usize; 2]> {
        let all = (0..players).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
        all.filter(move |&[earlier, later]| match self {
            Self::RoundRobin => true,
            Self::Gauntlet(split) => earlier < split && split <= later,
            Self::Neighbours(reach) => later - earlier <= reach,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_schedule_picks_its_matches() {
        let among_four = |schedule: Schedule| schedule.matches(4).collect::<Vec<_>>();
        assert_eq!(among_four(Schedule::RoundRobin).len(), 6);
        assert_eq!(among_four(Schedule::Gauntlet(2)), [[0, 2], [1, 2], [0, 3], [1, 3]]);
        assert_eq!(among_four(Schedule::Neighbours(1)), [[0, 1], [1, 2], [2, 3]]);
    }
}
