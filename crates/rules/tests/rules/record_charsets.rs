//! Names in the character sets that came before UTF-8.

use encoding_rs::{BIG5, Encoding, GBK, SHIFT_JIS, UTF_8, WINDOWS_1252};
use pathozero_rules::Rules;
use pathozero_rules::sgf::{self, Garbled, Record};

use crate::games::{CLEAN, edited, read_one};
use crate::record_forms::assert_reads_as_clean;

/// A game whose root ends with `properties`.
#[track_caller]
fn saved(encoding: &'static Encoding, properties: &str) -> Vec<u8> {
    let (saved, _, is_lossy) = encoding.encode(properties);
    assert!(!is_lossy, "{properties}");
    edited("RE[B+5]", saved)
}

#[track_caller]
fn assert_plague_is(name: &str, file: impl AsRef<[u8]>) {
    let Record { players: [plague, _], garbled, .. } = assert_reads_as_clean(file);
    assert_eq!((plague.as_deref(), garbled), (Some(name), None));
}

/// Most have characters whose second byte is `\` or `]`.
const NAMES: [(&Encoding, &str, &[&str]); 4] = [
    (BIG5, "Big5", &["黑方", "許功蓋", "也", "包也(3段)", "功也"]),
    (SHIFT_JIS, "Shift_JIS", &["表", "ソゾ", "ｱｲ", "十一郎"]),
    (GBK, "GB2312", &["淺", "廬"]),
    (WINDOWS_1252, "ISO-8859-1", &["José", "Åsa Öst"]),
];

#[test]
fn names_are_in_the_character_set_that_the_record_names() {
    for (encoding, label, names) in NAMES {
        for name in names {
            assert_plague_is(name, saved(encoding, &format!("CA[{label}]PB[{name}]")));
            assert_plague_is(name, saved(encoding, &format!("PB[{name}]CA[{label}]")));
        }
    }
}

#[test]
fn text_that_cannot_be_decoded_is_flagged_and_the_game_still_reads() {
    for (encoding, _, names) in NAMES {
        for name in names {
            let last_comment = edited(")", encoding.encode(&format!("C[{name}])")).0);
            for (file, cause) in [
                (saved(encoding, &format!("PB[{name}]")), Garbled::Undeclared),
                (last_comment, Garbled::Undeclared),
                (saved(encoding, &format!("CA[UTF-8]PB[{name}]PW[{name}]")), Garbled::Misdeclared),
                (saved(encoding, &format!("CA[no such set]PB[{name}]")), Garbled::Misdeclared),
            ] {
                assert_eq!(assert_reads_as_clean(file).garbled, Some(cause), "{name}");
            }
        }
    }
}

#[test]
fn an_error_in_a_garbled_game_names_the_cure() {
    let message = read_one(saved(BIG5, "PB[黑方]?")).unwrap_err().to_string();
    assert!(message.contains("not UTF-8") && message.contains("CA[Big5]"), "{message}");
}

#[test]
fn no_second_byte_is_taken_for_syntax() {
    for (encoding, other) in [(BIG5, "久"), (SHIFT_JIS, "ー"), (GBK, "王")] {
        let pairs = (0x81..=0xfe).flat_map(|first| [[first, b'\\'], [first, b']']]);
        let characters = pairs.filter_map(|pair| {
            let text = encoding.decode_without_bom_handling(&pair).0.into_owned();
            (text.chars().count() == 1 && *encoding.encode(&text).0 == pair).then_some(text)
        });
        let characters: Vec<_> = characters.collect();
        assert!(characters.len() > 60);
        for character in &characters {
            for pattern in ["*", "**", "王*", "*+", "*A", "(*) 3d", "(*)+", "*; 3d", "* (3d)"] {
                let name = pattern.replace('*', character).replace('+', other);
                let root = format!("CA[{}]PB[{name}]", encoding.name());
                assert_plague_is(&name, saved(encoding, &root));
            }
        }
    }
}

#[test]
fn each_game_of_a_collection_has_its_own_character_set() {
    let games = [
        saved(BIG5, "CA[Big5]PB[許功蓋]"),
        saved(UTF_8, "PB[疫]"),
        saved(BIG5, "PB[黑方]"),
        saved(SHIFT_JIS, "CA[SJIS]PB[表]"),
    ];
    let read = sgf::read(&games.concat(), Rules::default()).into_iter().map(Result::unwrap);
    let names = read.map(|game| game.players[0].clone().filter(|_| game.garbled.is_none()));
    let expected = [Some("許功蓋"), Some("疫"), None, Some("表")];
    assert_eq!(names.collect::<Vec<_>>(), expected.map(|name| name.map(String::from)));
}

#[test]
fn a_byte_order_mark_outranks_the_record() {
    let text = format!("\u{feff}{}", CLEAN.replace("RE[B+5]", "CA[Big5]PB[許功蓋]"));
    assert_plague_is("許功蓋", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_plague_is("許功蓋", text);
}

#[test]
fn utf8_is_read_by_the_standard_whatever_follows_a_name() {
    for (value, name) in [(r"疫\]", "疫]"), (r"疫\];B[aa\]", "疫];B[aa]"), (r"疫\\", r"疫\")]
    {
        assert_plague_is(name, saved(UTF_8, &format!("PB[{value}]\u{a0}PW\u{a0}[途]")));
    }
    assert_reads_as_clean(edited(")", "C[疫]) :]"));
}

#[test]
fn character_sets_go_by_several_names() {
    for (encoding, labels, name) in [
        (BIG5, ["BIG5", "Big-5", "CP950"], "功"),
        (SHIFT_JIS, ["Shift-JIS", "sjis", " cp932 "], "表"),
        (WINDOWS_1252, ["Latin-1", "latin1", "cp1252"], "José"),
        (UTF_8, ["utf8", "UTF-16", ""], "疫"),
    ] {
        for label in labels {
            assert_plague_is(
                name,
                saved(encoding, &format!("CA[{label}]PB[{name}]PlayerWhite[x]")),
            );
        }
    }
}
