//! The target that `FUZZ_TARGET` names, for libFuzzer. The script `run` builds and starts it.

#![no_main]

use std::sync::LazyLock;
use std::{env, fs};

use pathozero_fuzz::{TARGETS, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").expect("FUZZ_TARGET is set");
    TARGETS.into_iter().find(|target| target.name == name).expect("FUZZ_TARGET names a target")
});

fn sow() {
    for (number, seed) in (TARGET.seeds)().iter().enumerate() {
        fs::write(format!("corpus/seed-{number}"), seed).expect("the corpus can be written");
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |input: &[u8]| {
    (TARGET.feed)(input);
});
