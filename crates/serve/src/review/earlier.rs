//! Takes an earlier review out of a comment, and leaves all that a person typed.

/// The shapes of the sentences that a review writes in one comment, in their order.
///
/// `#` is a number, `@` a line of moves, `*` a name within quotes, and `(a|b)` a choice.
pub(super) type Shapes = &'static [&'static str];

/// In a game's comment.
pub(super) const SUMMARY: Shapes = &[
    r#"Reviewed by Pathozero at # nodes(, with the network "*"|)."#,
    "At the start: Plague #%(, proved|, a forced win for the Plague|, a forced win for the Doctor|).",
    "Plague: blunders #, mistakes #.",
    "Doctor: blunders #, mistakes #.",
    "Checksum of the review: #.",
];

/// In a turn's comment.
pub(super) const FINDINGS: Shapes = &[
    "Pathozero: Plague #%(, proved|, a forced win for the Plague|, a forced win for the Doctor|).",
    "(Mistake|Blunder): it costs # points.",
    "Best 1(, as played|), (Plague|Doctor) #%: @.",
    "Best 2(, as played|), (Plague|Doctor) #%: @.",
    "Best 3(, as played|), (Plague|Doctor) #%: @.",
];

/// A sentence is ours only if it has our very shape, in its place after our first one. So whatever
/// stands before, between or after them stays.
pub(super) fn without_earlier(comment: &str, shapes: Shapes) -> String {
    let (mut own, mut rest, mut next) = (String::new(), comment, 0..0);
    while let Some(character) = rest.chars().next() {
        let mut expected = next.clone().chain([0]);
        if let Some((index, tail)) = expected.find_map(|it| Some((it, after(shapes[it], rest)?))) {
            (rest, next) = (tail, index + 1..shapes.len());
            // The space that set the sentence apart goes with it.
            if own.is_empty() {
                rest = rest.trim_start();
            } else if own.ends_with(' ') && rest.chars().next().is_none_or(char::is_whitespace) {
                own.pop();
            }
        } else {
            own.push(character);
            rest = &rest[character.len_utf8()..];
        }
    }
    own
}

/// The rest of a text that begins with a shape.
fn after<'a>(shape: &str, text: &'a str) -> Option<&'a str> {
    let mut symbols = shape.chars();
    let Some(symbol) = symbols.next() else { return Some(text) };
    let rest = match symbol {
        '(' => {
            let (choices, shape) = symbols.as_str().split_once(')')?;
            return choices.split('|').find_map(|choice| after(shape, after(choice, text)?));
        }
        '#' => {
            let is_digit = |it: char| it.is_ascii_digit();
            text.strip_prefix(is_digit)?.trim_start_matches(is_digit)
        }
        '@' => text.trim_start_matches(|it| matches!(it, 'a'..='k' | ',' | ' ')),
        '*' => text.trim_start_matches(|it| it != '"'),
        _ => text.strip_prefix(symbol)?,
    };
    after(symbols.as_str(), rest)
}
