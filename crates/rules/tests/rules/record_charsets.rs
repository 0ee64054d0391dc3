//! Names in the character sets that came before UTF-8.

use encoding_rs::{BIG5, Encoding, GBK, SHIFT_JIS, WINDOWS_1252};

use crate::games::edited;
use crate::record_forms::assert_reads_as_clean;

/// The Plague's name, from a root that ends with `properties`.
#[track_caller]
fn name_in(encoding: &'static Encoding, properties: &str) -> String {
    let (saved, _, is_lossy) = encoding.encode(properties);
    assert!(!is_lossy, "{properties}");
    assert_reads_as_clean(edited("RE[B+5]", saved)).players[0].clone().unwrap()
}

#[test]
fn names_in_older_character_sets_are_decoded_or_at_least_harmless() {
    // Each of these has characters whose second byte is `\` or `]`.
    let names = [
        (BIG5, "Big5", &["許功蓋", "也", "包也(3段)", "功也"][..]),
        (SHIFT_JIS, "Shift_JIS", &["表", "ソゾ", "ｱｲ", "十一郎"]),
        (GBK, "GB2312", &["淺", "廬"]),
        (WINDOWS_1252, "ISO-8859-1", &["José", "Åsa Öst"]),
    ];
    for (encoding, label, names) in names {
        for name in names {
            let saved = |root: String| edited("RE[B+5]", encoding.encode(&root).0);
            for root in [format!("CA[{label}]PB[{name}]"), format!("PB[{name}]CA[{label}]")] {
                assert_eq!(assert_reads_as_clean(saved(root)).players[0].as_deref(), Some(*name));
            }
            assert_reads_as_clean(saved(format!("PB[{name}]")));
            assert_reads_as_clean(saved(format!("CA[UTF-8]PB[{name}]PW[{name}]")));
            assert_reads_as_clean(edited(")", encoding.encode(&format!("C[{name}])")).0));

            let converted = edited("RE[B+5]", format!("CA[{label}]PW[{name}\\]]"));
            assert_eq!(assert_reads_as_clean(converted).players[1], Some(format!("{name}]")));
        }
    }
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
                assert_eq!(name_in(encoding, &format!("CA[{}]PB[{name}]", encoding.name())), name);
                name_in(encoding, &format!("PB[{name}]"));
            }
        }
    }
}

#[test]
fn a_name_that_passes_for_utf8_follows_the_declaration() {
    for (encoding, name) in [(BIG5, "羅"), (BIG5, "鉹也"), (SHIFT_JIS, "凜表"), (GBK, "叶")] {
        let saved = encoding.encode(name).0;
        assert!(str::from_utf8(&saved).is_ok(), "{name}");
        assert_eq!(name_in(encoding, &format!("CA[{}]PB[{name}]", encoding.name())), name);
    }
    name_in(BIG5, "PB[鉹也]");
}

#[test]
fn utf8_is_read_by_the_standard_whatever_follows_a_name() {
    for (saved, name) in [(r"疫\]", "疫]"), (r"疫\];B[aa\]", "疫];B[aa]"), (r"疫\\", r"疫\")]
    {
        assert_eq!(name_in(encoding_rs::UTF_8, &format!("PB[{saved}]\u{a0}PW\u{a0}[途]")), name);
    }
    assert_reads_as_clean(edited(")", "C[疫]) :]"));
}

#[test]
fn character_sets_go_by_several_names() {
    for (encoding, labels, name) in [
        (BIG5, ["BIG5", "Big-5", "CP950"], "功"),
        (SHIFT_JIS, ["Shift-JIS", "sjis", " cp932 "], "表"),
        (WINDOWS_1252, ["Latin-1", "latin1", "no such set"], "José"),
    ] {
        for label in labels {
            assert_eq!(name_in(encoding, &format!("CA[{label}]PB[{name}]PlayerWhite[x]")), name);
        }
    }
}
