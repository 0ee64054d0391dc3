//! Checkouts and file systems other than ours.

use std::fs;
use std::path::Path;

/// Git on Windows checks a link out as a line of text, so these files are copies.
#[test]
fn what_a_crate_embeds_is_a_true_copy_of_the_published_file() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    for (published, embedded) in [
        ("models/net.safetensors", "crates/inference/net.safetensors"),
        ("datasets/book.sgf", "crates/serve/assets/book.sgf"),
        ("datasets/openings.sgf", "crates/arena/openings.sgf"),
        ("datasets/puzzles/000000.shard", "crates/serve/assets/puzzles.shard"),
    ] {
        let paths = [published, embedded].map(|name| root.join(name));
        assert!(!paths.iter().any(|path| path.is_symlink()), "{published} is linked");
        let [one, other] = paths.map(|path| fs::read(path).unwrap());
        assert!(one == other, "{published} and {embedded} differ; copy the newer over the older");
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn a_job_runs_and_resumes_on_a_file_system_without_locks() {
    for error in ["ENOSYS", "ENOLCK", "EOPNOTSUPP"] {
        let mut desk = crate::desk::Desk::new();
        let flock = format!("int flock(int file, int how) {{ errno = {error}; return -1; }}");
        desk.write("flock.c", &format!("#include <errno.h>\n{flock}\n"));
        let mut compiler = std::process::Command::new("cc");
        compiler.args(["-shared", "-fPIC", "-o", "flock.so", "flock.c"]);
        assert!(compiler.current_dir(desk.path("")).status().unwrap().success());
        desk.variables.insert("LD_PRELOAD", "./flock.so".into());
        for games in [1, 3] {
            let line = format!("selfplay --player random --games {games} --out out --sgf records");
            assert_eq!(desk.json(&line)["games"], games);
        }
    }
}
