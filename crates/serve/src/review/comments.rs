//! A review as the comments of a record.

use pathozero_rules::Side;
use pathozero_rules::sgf::{Transcript, WriteError};

use super::{Flaw, Reviewer, Step};

/// How a summary begins.
const SIGNATURE: &str = "Reviewed by Pathozero";

impl Reviewer {
    /// The record's text, with a comment on each turn and a summary in the root.
    pub fn annotate(
        &self,
        mut transcript: Transcript,
        searched: impl Fn() + Sync,
    ) -> Result<String, WriteError> {
        let record = &mut transcript.record;
        let moves = record.game.moves().len();
        let steps = self.review(&record.game, moves - transcript.turns.len()..moves + 1, searched);
        let comments = steps.array_windows().map(|[before, after]| comment(before, after));
        // An earlier summary would contradict the new comments.
        let about = record.comment.as_deref().and_then(|text| text.split(SIGNATURE).next());
        let about = format!("{} {}", about.unwrap_or_default().trim_end(), self.summary(&steps));
        record.comment = Some(about.trim_start().to_owned());
        transcript.to_commented_sgf(&comments.collect::<Vec<_>>())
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
        format!("{SIGNATURE} at {} nodes.{start} {tallies}", self.nodes)
    }
}

fn comment(before: &Step, after: &Step) -> String {
    let mut sentences = vec![standing(after)];
    sentences.extend(before.verdict.and_then(|verdict| {
        Some(format!("{:?}: it costs {:.0} points.", verdict.flaw?, 100.0 * verdict.loss))
    }));
    for (rank, (candidate, chance)) in (1..).zip(before.best()) {
        let line = before.line(candidate).into_iter();
        let line: Vec<_> = line.filter_map(|(position, next)| position.move_text(next)).collect();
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
