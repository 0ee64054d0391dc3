//! Files past the limits, read with 1 GiB of address space.

use std::fs::{self, File};
use std::process::Command;

use pathozero_data::{Policy, Sample, samples_of_game, write_shard};
use pathozero_rules::{Move, sgf};

use crate::desk::{Desk, random_game};
use crate::forms::GAME;

/// In KiB.
const CAP: u32 = 1 << 20;
const SHARD_HEADER: usize = 64;

/// All that a command prints, which must exit with `code` and so not abort. Its input is `stdin`.
#[track_caller]
fn run_capped(desk: &Desk, kibibytes: u32, line: &str, code: i32) -> String {
    let script = format!("ulimit -v {kibibytes} && touch stdin && exec \"$0\" {line} <stdin 2>&1");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_pathozero")]).current_dir(desk.path(""));
    let output = shell.output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(code), "{line}\n{printed:.2000}");
    printed
}

#[track_caller]
fn assert_refused(desk: &Desk, line: &str, hint: &str) {
    let printed = run_capped(desk, CAP, line, 1);
    assert!(printed.contains(hint), "{line}\n{printed:.2000}");
}

/// A file of zeros that takes no room on disk.
fn sparse(desk: &Desk, name: &str, bytes: u64) {
    File::create(desk.path(name)).unwrap().set_len(bytes).unwrap();
}

#[test]
fn an_endless_or_huge_record_is_refused_by_every_command() {
    let desk = Desk::new();
    sparse(&desk, "huge.sgf", 5 << 30);
    for file in ["/dev/zero", "huge.sgf"] {
        for command in [
            "check",
            "solve",
            "review --threads 64",
            "data import --out out",
            "match random random --pairs 1 --threads 2 --book",
            "coord serve --plague random --doctor random -l",
        ] {
            assert_refused(&desk, &format!("{command} {file}"), "over the limit of 256 MiB");
        }
    }
}

#[test]
fn a_record_that_is_too_deep_too_long_or_too_many_is_refused() {
    let desk = Desk::new();
    let open = GAME.replace(')', "");
    for (text, hint) in [
        (open.clone() + &"(;".repeat(5_000_000), "100000 nested brackets"),
        (format!("{open}C{})", "[]".repeat(10_000_000)), "over the limit of 8 MiB"),
        ("(;;)".repeat(5_000_000), "over the limit of 250000 games"),
    ] {
        desk.write("a.sgf", &text);
        assert_refused(&desk, "check a.sgf", hint);
    }
}

/// Each thread's arena reserves 64 MiB, so many threads leave as little room as this lower cap.
#[test]
fn too_little_memory_for_a_file_within_the_limits_is_an_error_and_no_crash() {
    let desk = Desk::new();
    sparse(&desk, "zeros", sgf::MAX_FILE_BYTES as u64);
    fs::write(desk.path("a.shard"), shard(1 << 21, &vec![0; 256 << 20])).unwrap();
    fs::write(desk.path("binary"), vec![0xff; 64 << 20]).unwrap();
    for line in [
        "check zeros",
        "check binary",
        "gtp --player net:model=zeros",
        "data verify a.shard --threads 1",
    ] {
        let printed = run_capped(&desk, CAP / 4, line, 1);
        assert!(printed.contains(": out of memory"), "{line}\n{printed}");
    }
}

#[test]
fn an_engine_answers_a_long_line_and_an_endless_file_and_goes_on() {
    let desk = Desk::new();
    desk.write("stdin", &format!("{}\nloadsgf /dev/zero\nname\n", "x".repeat(20 << 20)));
    let printed = run_capped(&desk, CAP, "gtp --player random", 0);
    let expected = [
        "? the line is over the limit of 64 KiB",
        "? cannot load file: /dev/zero: the file is over the limit of 256 MiB; split it",
        "= Pathozero",
    ];
    assert_eq!(printed.split_terminator("\n\n").collect::<Vec<_>>(), expected);
}

#[cfg(feature = "train")]
#[test]
fn a_recipe_that_is_endless_or_too_deep_is_refused() {
    let desk = Desk::new();
    assert_refused(&desk, "run /dev/zero --out out", "over the limit of 1 MiB");
    for (start, repeated, end) in [("a=", "[", ""), ("a=", "{a=", ""), ("[", "a.", "a]")] {
        desk.write("deep.toml", &format!("{start}{}{end}", repeated.repeat(300_000)));
        assert_refused(&desk, "train deep.toml --out out", "recursion");
    }
}

#[test]
fn weights_that_are_endless_or_huge_or_all_header_are_refused() {
    let desk = Desk::new();
    sparse(&desk, "huge", 5 << 30);
    for (name, numbers) in [("longest", (4 << 20) - 20), ("too-long", 4 << 20)] {
        let header = format!(r#"{{"a":{{"shape":[{}0]}}}}"#, "0,".repeat(numbers));
        let length = (header.len() as u64).to_le_bytes();
        fs::write(desk.path(name), [&length, header.as_bytes()].concat()).unwrap();
    }
    for (file, hint) in [
        ("/dev/zero", "is not a file"),
        ("huge", "over the limit of 512 MiB"),
        ("too-long", "header over the limit of 8 MiB"),
        ("longest", "not a safetensors file"),
    ] {
        assert_refused(&desk, &format!("gtp --player net:model={file}"), hint);
    }
}

/// A shard with sound checksums, whatever its body.
fn shard(samples: u32, body: &[u8]) -> Vec<u8> {
    shard_claiming(samples, body.len() as u32, &zstd::bulk::compress(body, 1).unwrap())
}

fn shard_claiming(samples: u32, body_bytes: u32, frame: &[u8]) -> Vec<u8> {
    let mut bytes = b"PZSHARD\npathogen".to_vec();
    bytes.resize(40, 0);
    let numbers = [1, samples, body_bytes, frame.len() as u32, crc32c::crc32c(frame)];
    bytes.extend(numbers.into_iter().flat_map(u32::to_le_bytes));
    bytes.extend(crc32c::crc32c(&bytes).to_le_bytes());
    [&bytes, frame].concat()
}

#[test]
fn a_small_shard_cannot_unpack_into_too_much() {
    const PASSES: usize = 60_000;
    let desk = Desk::new();
    let sample = samples_of_game(&random_game(1), &[], 1.0).remove(0);
    let sample = Sample { policy: Policy::AnyOf(vec![Move::Pass; PASSES]), ..sample };
    write_shard(&desk.path("a.shard"), &[sample]).unwrap();
    let one = zstd::decode_all(&fs::read(desk.path("a.shard")).unwrap()[SHARD_HEADER..]).unwrap();
    // The passes end the body, a byte each, and their count takes the three bytes before them.
    let (start, pass) = (&one[..one.len() - PASSES - 3], one[one.len() - 1]);
    let one_long_list = [start, &[0x80, 0x80, 0x80, 0x40], &vec![pass; 1 << 27]].concat();
    let four_gibibytes = zstd::bulk::compress(&vec![0; 1 << 20], 1).unwrap().repeat(4096);

    for (content, hint) in [
        (shard(1, &one_long_list), "at most"),
        (shard(4000, &one.repeat(4000)), "at most"),
        (shard_claiming(1, u32::MAX, &four_gibibytes), "at most"),
        (shard_claiming(1, 256 << 20, &four_gibibytes), "not valid"),
    ] {
        assert!(content.len() < 1 << 20);
        fs::write(desk.path("a.shard"), content).unwrap();
        assert_refused(&desk, "data verify a.shard --threads 1", hint);
    }
    assert_refused(&desk, "data verify /dev/zero --threads 1", "not a shard");
}
