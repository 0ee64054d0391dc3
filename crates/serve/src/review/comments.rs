//! A review as the comments of a record.

use pathozero_files::Seal;
use pathozero_rules::Side;
use pathozero_rules::sgf::{Properties, Transcript, WriteError};

use super::{Flaw, Reviewer, Step, line_of};

/// How a summary begins.
const SIGNATURE: &str = "Reviewed by Pathozero";
/// How our part of a turn's comment begins.
const MARK: &str = "Pathozero:";
/// Ends a summary.
pub const SEAL: Seal = Seal("Checksum of the review: ");
/// How each of our sentences goes, up to its first number.
const SENTENCES: [&str; 9] = [
    "Plague ",
    "Mistake: it costs ",
    "Blunder: it costs ",
    "Best ",
    "at ",
    "At the start: Plague ",
    "Plague: blunders ",
    "Doctor: blunders ",
    SEAL.0,
];

impl Reviewer {
    /// The record's text, with findings after each turn's own comment, and a summary after the game's.
    pub fn annotate(
        &self,
        mut transcript: Transcript,
        searched: impl Fn() + Sync,
    ) -> Result<String, WriteError> {
        let record = &mut transcript.record;
        let moves = record.game.moves().len();
        let steps = self.review(&record.game, moves - transcript.turns.len()..moves + 1, searched);
        let about = record.comment.as_deref().unwrap_or_default();
        record.comment = Some(with_findings(about, SIGNATURE, &self.summary(&steps)));
        transcript.notes.resize_with(transcript.turns.len(), Properties::new);
        for (notes, [before, after]) in transcript.notes.iter_mut().zip(steps.array_windows()) {
            let own = notes.entry("C".into()).or_default();
            *own = vec![with_findings(&own.concat(), MARK, &comment(before, after))];
        }
        Ok(SEAL.apply(&transcript.to_sgf()?))
    }

    fn summary(&self, steps: &[Step]) -> String {
        let tallies = Side::BOTH.map(|side| {
            let own = steps.iter().filter(|step| step.position.side_to_move() == side);
            let flaws: Vec<_> = own.filter_map(|step| step.verdict?.flaw).collect();
            let blunders = flaws.iter().filter(|&&flaw| flaw == Flaw::Blunder).count();
            format!("{side}: blunders {blunders}, mistakes {}.", flaws.len() - blunders)
        });
        let start = steps.first().map(|step| format!(" At the start: {}", standing(step)));
        let (start, tallies) = (start.unwrap_or_default(), tallies.join(" "));
        format!("at {} nodes.{start} {tallies} {}.", self.nodes, SEAL.0)
    }
}

/// An earlier review's findings would contradict the new ones, so they go. What a person typed
/// before or after them stays.
fn with_findings(comment: &str, mark: &str, findings: &str) -> String {
    let without_earlier = comment.rmatch_indices(mark).find_map(|(at, _)| {
        let rest = &comment[at + mark.len()..];
        let length: usize = rest.split_inclusive('.').take_while(is_ours).map(str::len).sum();
        (length > 0).then(|| [comment[..at].trim_end(), &rest[length..]].concat())
    });
    let own = without_earlier.as_deref().unwrap_or(comment).trim_end();
    format!("{own}{}{mark} {findings}", if own.is_empty() { "" } else { " " })
}

fn is_ours(sentence: &&str) -> bool {
    let mut numbers = SENTENCES.iter().filter_map(|it| sentence.trim_start().strip_prefix(it));
    numbers.any(|number| number.starts_with(|first: char| first.is_ascii_digit()))
}

/// A game's comment as it was before any review, if there was one.
pub(crate) fn without_summary(comment: &str) -> Option<String> {
    let own = comment.split(SIGNATURE).next()?.trim_end();
    (!own.is_empty()).then(|| own.to_owned())
}

fn comment(before: &Step, after: &Step) -> String {
    let mut sentences = vec![standing(after)];
    sentences.extend(before.verdict.and_then(|verdict| {
        Some(format!("{:?}: it costs {:.0} points.", verdict.flaw?, 100.0 * verdict.loss))
    }));
    for (rank, (candidate, chance)) in (1..).zip(before.best()) {
        let line = before.position.line_text(line_of(candidate)).unwrap_or_default();
        let is_played = before.played == Some(candidate.choice);
        sentences.push(format!(
            "Best {rank}{}, {} {:.0}%: {}.",
            if is_played { ", as played" } else { "" },
            before.position.side_to_move(),
            100.0 * chance,
            line.join(" ")
        ));
    }
    sentences.join(" ")
}

fn standing(step: &Step) -> String {
    let proof = if step.proved { ", proved" } else { "" };
    format!("Plague {:.0}%{proof}.", 100.0 * step.plague_chance())
}
