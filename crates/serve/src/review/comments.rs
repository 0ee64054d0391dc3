//! A review as the comments of a record.

use pathozero_files::Seal;
use pathozero_rules::Side;
use pathozero_rules::sgf::{Properties, Transcript, WriteError, harmless};

use super::earlier::{FINDINGS, SUMMARY, Shapes, without_earlier};
use super::{Flaw, Reviewer, Step, line_of};

/// Ends a summary.
pub const SEAL: Seal = Seal("Checksum of the review: ");

impl Reviewer {
    /// The record's text, with findings after each turn's own comment, and a summary after the game's.
    /// The summary calls the network `network`.
    pub fn annotate(
        &self,
        mut transcript: Transcript,
        network: &str,
        searched: impl Fn() + Sync,
    ) -> Result<String, WriteError> {
        let record = &mut transcript.record;
        let moves = record.game.moves().len();
        let steps = self.review(&record.game, moves - transcript.turns.len()..moves + 1, searched);
        let about = record.comment.as_deref().unwrap_or_default();
        record.comment = Some(with_findings(about, SUMMARY, &self.summary(network, &steps)));
        transcript.notes.resize_with(transcript.turns.len(), Properties::new);
        for (notes, [before, after]) in transcript.notes.iter_mut().zip(steps.array_windows()) {
            let own = notes.entry("C".into()).or_default();
            *own = vec![with_findings(&own.concat(), FINDINGS, &comment(before, after))];
        }
        Ok(SEAL.apply(&transcript.to_sgf()?))
    }

    fn summary(&self, network: &str, steps: &[Step]) -> String {
        let tallies = Side::BOTH.map(|side| {
            let own = steps.iter().filter(|step| step.position.side_to_move() == side);
            let flaws: Vec<_> = own.filter_map(|step| step.verdict?.flaw).collect();
            let blunders = flaws.iter().filter(|&&flaw| flaw == Flaw::Blunder).count();
            format!("{side}: blunders {blunders}, mistakes {}.", flaws.len() - blunders)
        });
        let start = steps.first().map(|step| format!(" At the start: {}", standing(step)));
        let (start, tallies) = (start.unwrap_or_default(), tallies.join(" "));
        let (nodes, network) = (self.nodes, harmless(network).replace('"', "'"));
        let search = format!(r#"at {nodes} nodes, with the network "{network}""#);
        format!("Reviewed by Pathozero {search}.{start} {tallies} {}.", SEAL.0)
    }
}

/// An earlier review's findings would contradict the new ones, so they go.
fn with_findings(comment: &str, shapes: Shapes, findings: &str) -> String {
    let own = without_earlier(comment, shapes);
    let own = own.trim_end();
    format!("{own}{}{findings}", if own.is_empty() { "" } else { " " })
}

/// Leaves a record with only what people wrote in its comments.
pub(crate) fn remove_review(transcript: &mut Transcript) {
    let own = |comment: &str, shapes| {
        Some(without_earlier(comment, shapes)).filter(|own| !own.is_empty())
    };
    let record = &mut transcript.record;
    record.comment = record.comment.as_deref().and_then(|comment| own(comment, SUMMARY));
    for notes in &mut transcript.notes {
        let comment = notes.remove("C").and_then(|comment| own(&comment.concat(), FINDINGS));
        notes.extend(comment.map(|comment| ("C".into(), vec![comment])));
    }
}

fn comment(before: &Step, after: &Step) -> String {
    let mut sentences = vec![format!("Pathozero: {}", standing(after))];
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
    let proof = match step.proof {
        Some(proof) if proof.depth > 0 => {
            ", a forced win for the ".to_owned() + &Side::from(proof.winner).to_string()
        }
        _ => if step.proved { ", proved" } else { "" }.to_owned(),
    };
    format!("Plague {:.0}%{proof}.", 100.0 * step.plague_chance())
}
