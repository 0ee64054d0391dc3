use pathozero_training::recipe::{Recipe, RunRecipe, TrainRecipe};

use super::{read, resolve, written_in};

#[test]
fn missing_keys_keep_the_defaults_of_their_own_kind_of_recipe() {
    assert_eq!(RunRecipe::parse("").unwrap(), RunRecipe::default());
    let recipe = TrainRecipe::parse("training.batch_size = 8\nsources.a.path = 'a'").unwrap();
    assert_eq!(recipe.training.batch_size, 8);
    assert_eq!(recipe.training.steps, TrainRecipe::default().training.steps);
    assert_eq!(TrainRecipe::parse(&recipe.to_toml()).unwrap(), recipe);
}

#[test]
fn a_mistake_is_named() {
    for (text, hint) in [
        ("[selfplay]\ngamse = 3", "did you mean `games`?"),
        ("version = 3\n[annealing]", "format version 3, which is newer"),
        ("[netwrok]", "did you mean `network`?"),
        ("selfplay.sims = 3", "did you mean `simulations`?"),
        ("games = 3", "`games` belongs in [selfplay]"),
        ("[network]\nseed = 3", "`seed` belongs at the top"),
        ("\r\n\r\nseed = 'one'", "line 3"),
        ("# A carriage return alone ends no line.\rseed = 7", "line 1"),
        ("\n\nseed = 'one'", "line 3"),
        ("validation.keep = 'minimun'", "expected `minimum` or `last`"),
        ("endgames.share = 0\nvalidation.follow = 'endgames'", "`validation.follow` is `endgames`"),
        ("selfplay.lambda = nan", "`selfplay.lambda` must be from 0 to 1"),
        ("training.batch_size = 0", "`training.batch_size` must be from 1"),
        ("endgames.share = [[1, 0.5], [2, 1.5]]", "`endgames.share` must be from 0 to 1"),
        ("selfplay.per_shard = 0", "`selfplay.per_shard` must be from 1"),
        ("slurm.poll_seconds = nan", "`slurm.poll_seconds` must be from"),
        ("slurm.sbatch = ['--job-name=mine']", "the run must decide"),
        ("slurm.sbatch = ['--cluster=other']", "the run must decide"),
        ("slurm.sbatch = ['--err=mine.log']", "the run must decide"),
        ("slurm.sbatch = ['-HMother']", "the run must decide"),
        ("slurm.sbatch = ['--qos', 'long']", "has `long`, which is not one option"),
        (
            "selfplay = { games = 200_001, per_shard = 2 }",
            "`selfplay.per_shard` must be at least 3",
        ),
        ("sources.games.path = 'a'", "own source is named `games`"),
        ("validation_sources.a.whole = true", "in [validation_sources.a], `path` is missing"),
        ("sources.a = { path = 'a', weight = -1 }", "`sources.a.weight` must be from 0"),
        ("network.blocks = 99", "in [network], `blocks`"),
        ("network.blocks = [[0, 3], [9, 2]]", "`blocks` must not fall"),
        ("selfplay.simulations = [[0, 8], [9, 0]]", "`selfplay.simulations` must be from 1"),
        ("selfplay.simulations = 2.5", "a whole number"),
    ] {
        let message = RunRecipe::parse(text).unwrap_err().to_string();
        assert!(message.contains(hint), "{text}: {message}");
    }
    RunRecipe::parse("slurm.sbatch = ['--wait-all-nodes=1', '--cluster-constraint=a', '-pMain']")
        .unwrap();
    let in_a_source = TrainRecipe::parse("sources.a = { pth = 'a' }");
    assert!(in_a_source.unwrap_err().to_string().contains("did you mean `path`?"));
    let fades_out = TrainRecipe::parse("sources.a = { path = 'a', weight = [[0, 1], [15, 0]] }");
    assert!(fades_out.unwrap_err().to_string().contains("`weight` at step 15"));
}

#[test]
fn an_override_is_toml_or_a_bare_word_and_changes_only_its_own_key() {
    let text = "endgames.quotas = { win1 = 1, win2 = 2 }\ngate.pairs = 1
        sources.a = { path = 'a', policy = false }";
    let overrides = [
        "gate.pairs=2",
        "gate.pairs = 3",
        "endgames.quotas.win2=5",
        "validation.keep=last",
        "validation.follow=a.value",
        "training.learning_rate=[[0, 1e-3], [9, 0]]",
        "slurm.time=01:30:00",
        "slurm.account='7'",
        r"slurm.program=C:\a=b",
        "slurm.partition=",
        "sources.a.weight=0.5",
        "sources.b.path=b",
    ];
    let expected = r"
        endgames.quotas = { win1 = 1, win2 = 5 }
        gate.pairs = 3
        validation = { keep = 'last', follow = 'a.value' }
        training.learning_rate = [[0, 1e-3], [9, 0]]
        slurm = { time = '01:30:00', account = '7', program = 'C:\a=b' }
        sources.a = { path = 'project/a', policy = false, weight = 0.5 }
        sources.b.path = 'b'";
    let recipe =
        resolve::<RunRecipe>(Some(&written_in("project".as_ref(), text)), &overrides, None);
    assert_eq!(recipe.unwrap(), RunRecipe::parse(expected).unwrap());
}

#[test]
fn a_version_brings_its_defaults_from_an_override_as_from_the_file() {
    for (in_file, version) in [("", 1), ("version = 2", 1), ("version = 1", 2)] {
        let (text, line) = (written_in("".as_ref(), in_file), format!("version = {version}"));
        let recipe = resolve::<RunRecipe>(Some(&text), &[&line], None);
        assert_eq!(recipe.unwrap(), RunRecipe::parse(&line).unwrap());
    }
}

#[test]
fn a_mistake_is_blamed_on_the_file_or_on_the_override_that_made_it() {
    let outcome = |text, line| {
        let recipe = resolve::<RunRecipe>(Some(&written_in("".as_ref(), text)), &[line], None);
        recipe.map(drop).map_err(|error| error.to_string())
    };
    for line in ["gate.pars = 1", "pairs = 1", "gate.score = 2", "gate.pairs = [1", "seed = 'x'"] {
        let mistake = RunRecipe::parse(line).unwrap_err();
        assert_eq!(outcome("", line), Err(format!("--set: {mistake}")));
        assert_eq!(outcome(line, "seed=1"), Err(format!("given.toml: {mistake}")));
    }
    assert_eq!(outcome("gate.score = 2", "gate.score=1"), Ok(()));
}

#[test]
fn a_recipe_loads_as_any_editor_saves_it() {
    let text = "\u{feff}# 疫途\r\nseed = 7\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = tempfile::tempdir().unwrap();
    for bytes in [text.as_bytes(), &utf16, b"# caf\xe9\nseed = 7"] {
        let path = folder.path().join("recipe.toml");
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(read::<RunRecipe>(&path).unwrap().seed, 7);
    }
}

#[test]
fn a_path_in_another_character_set_is_refused_and_not_garbled() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, b"sources.a.path = 'caf\xe9'").unwrap();
    assert!(read::<TrainRecipe>(file.path()).unwrap_err().to_string().contains("save it as UTF-8"));
}

/// Each key with its dotted name and its value.
fn keys_of(table: toml::Table) -> Vec<(String, toml::Value)> {
    let keys = table.into_iter().flat_map(|(name, value)| match value {
        toml::Value::Table(inner) => keys_of(inner)
            .into_iter()
            .map(|(key, value)| (format!("{name}.{key}"), value))
            .collect(),
        value => vec![(name, value)],
    });
    keys.collect()
}

#[test]
fn every_key_is_suggested_when_misspelt_and_every_number_has_a_range() {
    let keys = keys_of(RunRecipe::default().to_toml().parse().unwrap());
    assert!(keys.len() > 40);
    for (key, value) in keys {
        let refusal = |text: String| RunRecipe::parse(&text).expect_err(&text).to_string();
        let name = key.rsplit('.').next().unwrap();
        let message = refusal(format!("{key}_ = {value}"));
        assert!(message.contains(&format!("did you mean `{name}`")), "{message}");

        let wrong: &[_] = match value {
            toml::Value::Integer(_) if key == "seed" => &["-1"],
            toml::Value::Integer(_) => &["-1", "1_000_000_000_000"],
            toml::Value::Float(_) => &["-1.0", "nan", "inf"],
            _ => &[],
        };
        for number in wrong {
            let message = refusal(format!("{key} = {number}"));
            assert!(message.contains(name), "{message}");
        }
    }
}

#[test]
fn a_count_follows_its_schedule_and_is_rounded_down() {
    let recipe = RunRecipe::parse("network.blocks = [[10, 2], [20, 3], [40, 5]]").unwrap();
    let blocks = [0, 19, 20, 29, 30, 40, 99].map(|generation| recipe.network.at(generation).blocks);
    assert_eq!(blocks, [2, 2, 3, 3, 4, 5, 5]);
}

#[test]
fn a_recipe_of_version_1_keeps_the_defaults_that_it_was_written_for() {
    let old = RunRecipe::parse("version = 1").unwrap();
    assert_eq!(old.network.at(9999), TrainRecipe::default().network);
    assert_eq!((old.selfplay.games, old.selfplay.simulations.at(9999)), (300, 32));
    assert_eq!(old.replay.max_generations, 60);
}
