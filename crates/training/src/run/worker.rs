//! Self-play, which goes on beside training, as far ahead of it as the recipe's lag allows.
//!
//! The games of all generations are one queue, so a batch is full across shards and generations.
//! A shard that an interrupted attempt finished is not made again.

use std::collections::HashSet;
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use pathozero_data::{Sample, write_shard};
use pathozero_inference::{Backend, Driver, Metered};
use pathozero_jobs::Progress;
use pathozero_rules::Game;
use pathozero_selfplay::{Explorer, SelfPlayError, Totals};

use super::clock::pause;
use super::link::{Link, News};
use super::replay::{Lot, Stock, Stocks};
use super::slurm::Cluster;
use super::supplier::{Portion, series};
use crate::train::TrainingError;

const LOOK_INTERVAL: Duration = Duration::from_millis(10);

/// Makes the shards of games of some generations.
pub(super) struct Worker<'a> {
    pub stocks: Stocks<'a>,
    pub generations: RangeInclusive<u32>,
    pub link: &'a Link<'a>,
    pub driver: Driver<'a>,
    /// The driver's backend.
    pub meter: &'a Metered<'a>,
}

/// A piece of a generation, before and after it is worked on.
enum Item<G: Game> {
    /// A shard that is already there, with its number of games and those that are trained on.
    Found(u64, Totals),
    /// The first games of a shard, which an earlier process played.
    Begun(Portion<G>),
    /// A game of a shard by its number, and its samples once it is played.
    Game(Lot, u64, Vec<Sample<G>>),
    End,
}

impl Worker<'_> {
    /// Goes on until all are made, or the link is closed or interrupted. Gives the games of the shard
    /// that it was in the middle of, from which it goes on if they come back as `begun`.
    pub fn run<G: Game>(
        &self,
        cluster: Option<&mut Cluster<'_>>,
        begun: Option<Portion<G>>,
    ) -> Option<Portion<G>> {
        let (_closing, mut open) = (self.link.closing(), None);
        let ended = match cluster {
            Some(cluster) => self.submit::<G>(cluster),
            None => self.play(begun, &mut open),
        };
        if let Err(error) = ended {
            self.link.tell(News::Failed(error));
        }
        open
    }

    fn submit<G: Game>(&self, cluster: &mut Cluster<'_>) -> Result<(), TrainingError> {
        let (link, mut told) = (self.link, HashSet::new());
        // A bad shard is seen at every look, until a task has replaced it.
        let mut tell_once = |bad: &str| {
            if told.insert(bad.to_owned()) {
                link.note(bad);
            }
        };
        for generation in self.generations.clone() {
            while link.network(generation).is_none() && !link.interrupted() {
                pause(LOOK_INTERVAL, link);
            }
            link.skip_wait_for(generation);
            let mut totals = Totals::default();
            cluster.make(generation, &self.stocks.tasks(generation), |lot| {
                let Some(samples) = lot.made::<G>(&mut tell_once) else { return false };
                totals.add(lot.trained_games(&samples));
                true
            })?;
            if link.interrupted() {
                break;
            }
            link.tell(News::Played { totals, batch_fill: None });
        }
        Ok(())
    }

    /// The driver's threads play, and this one writes their shards.
    fn play<G: Game>(
        &self,
        begun: Option<Portion<G>>,
        open: &mut Option<Portion<G>>,
    ) -> Result<(), TrainingError> {
        let (link, recipe) = (self.link, self.stocks.recipe);
        let (sender, items) = mpsc::channel();
        thread::scope(|scope| {
            scope.spawn(move || {
                let ended = self.driver.in_order(
                    self.items(begun),
                    link,
                    |_| Explorer::new(recipe.selfplay.method()),
                    async |explorer, (generation, mut item): (u32, Item<G>), batcher| {
                        let network = batcher.wait_for(|| link.network(generation)).await;
                        if let Item::Game(_, index, samples) = &mut item {
                            match explorer
                                .play(&network, series(recipe, generation), *index, batcher)
                                .await
                            {
                                Ok(played) => *samples = played?.1,
                                Err(error) => return Some(Err(error)),
                            }
                        }
                        Some(Ok((generation, item)))
                    },
                    |item| sender.send(item).map_or(ControlFlow::Break(()), ControlFlow::Continue),
                );
                ended.err().map(|error| sender.send(Err(SelfPlayError::Device(error))));
            });
            let mut totals = Totals::default();
            let stored =
                items.into_iter().try_for_each(|item| self.store(item?, open, &mut totals));
            // The driver may be waiting for a network, with nothing to send.
            link.stop();
            stored
        })
    }

    fn items<G: Game>(
        &self,
        mut begun: Option<Portion<G>>,
    ) -> impl Iterator<Item = (u32, Item<G>)> + Send {
        let stocks = self.stocks;
        let lots = self.generations.clone().flat_map(move |generation| {
            let lots = [Stock::Games, Stock::ValidationGames]
                .into_iter()
                .flat_map(move |stock| stocks.lots(stock, generation));
            lots.map(Some).chain([None]).map(move |lot| (generation, lot))
        });
        lots.flat_map(move |(generation, lot)| {
            let (first, missing) = match &lot {
                None => (Some(Item::End), 0..0),
                Some(lot) if let Some(samples) = lot.made::<G>(|bad| self.link.note(bad)) => {
                    let mut totals = Totals::default();
                    totals.add(lot.trained_games(&samples));
                    (Some(Item::Found(lot.indices.end - lot.indices.start, totals)), 0..0)
                }
                // A generation plays only one kind of games, so their numbers tell its shards apart.
                Some(Lot { indices, .. }) => {
                    let own = begun.take_if(|it| {
                        (it.generation, it.indices.start) == (generation, indices.start)
                            && it.indices.end < indices.end
                    });
                    let next = own.as_ref().map_or(indices.start, |it| it.indices.end);
                    (own.map(Item::Begun), next..indices.end)
                }
            };
            let games =
                missing.filter_map(move |index| Some(Item::Game(lot.clone()?, index, Vec::new())));
            first.into_iter().chain(games).map(move |item| (generation, item))
        })
    }

    fn store<G: Game>(
        &self,
        (generation, item): (u32, Item<G>),
        open: &mut Option<Portion<G>>,
        totals: &mut Totals,
    ) -> Result<(), TrainingError> {
        self.link.skip_wait_for(generation);
        match item {
            Item::Found(games, found) => {
                *totals += found;
                self.link.advance(games);
            }
            Item::Begun(portion) => {
                self.link.advance(open.insert(portion).indices.clone().count() as u64);
            }
            Item::Game(lot, index, samples) => {
                let portion = open.get_or_insert(Portion {
                    generation,
                    indices: index..index,
                    samples: Vec::new(),
                });
                portion.samples.extend(samples);
                portion.indices.end += 1;
                if let Some(whole) = open.take_if(|portion| portion.indices == lot.indices) {
                    write_shard(&lot.path, &whole.samples)?;
                    totals.add(lot.trained_games(&whole.samples));
                }
                self.link.advance(1);
            }
            Item::End => {
                let batch_fill =
                    self.meter.take().batch_fill.filter(|_| self.meter.batch_size() > 1);
                self.link.tell(News::Played { totals: std::mem::take(totals), batch_fill });
            }
        }
        Ok(())
    }
}
