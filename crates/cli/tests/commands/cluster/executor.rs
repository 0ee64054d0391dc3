use std::ffi::OsString;
use std::fs;

use super::{RUN, assert_same_as_local, calls, cluster, configure, start_stuck_run};
use crate::desk::Desk;

const RUN_TWO: &str = "run tiny.toml --out out --executor slurm --generations 2";
const UNREACHABLE: &str = "Unable to contact slurm controller (connect failure)\n";

/// For each call of `sbatch`, the generation and the tasks.
fn arrays(desk: &Desk) -> Vec<String> {
    calls(desk, "sbatch")
        .iter()
        .map(|call| call.rsplit_once("/out ").unwrap().1.to_owned())
        .collect()
}

fn unfinished_jobs(desk: &Desk) -> Vec<String> {
    let mut jobs = desk.texts("mock/jobs");
    jobs.retain(|job| job.contains("RUNNING") || job.contains("PENDING"));
    jobs
}

#[track_caller]
fn assert_just_our_jobs_are_cancelled(desk: &Desk) {
    assert_eq!(unfinished_jobs(desk), ["another-run RUNNING\n"]);
}

fn kill_stuck_run(desk: &Desk) {
    let mut run = start_stuck_run(desk);
    run.kill().unwrap();
    run.wait().unwrap();
}

#[test]
fn one_array_a_generation_gives_the_shards_and_weights_of_a_local_run() {
    let desk = cluster("account = 'secret'\npoll_seconds = 3600");
    assert_eq!(desk.json(RUN_TWO)["games"], 12);
    assert_same_as_local(&desk, 2);
    assert_eq!(arrays(&desk), ["1 0 1 2 3 4", "2 0 1 2 3 4"]);
    // Only at the start and at the end, since the shards show that all is well.
    assert_eq!(calls(&desk, "squeue").len(), 2);
    let kept: Vec<_> = desk.contents("out/slurm").into_keys().collect();
    let logs = (0..5).map(|place| format!("0002-3_{place}.log"));
    assert_eq!(kept, logs.chain(["task.sh".into()]).map(OsString::from).collect::<Vec<_>>());
}

#[test]
fn tasks_that_go_ahead_of_training_give_a_local_run_s_weights() {
    let desk = cluster("");
    desk.write("tiny.toml", &desk.read("tiny.toml").replace("games = 8", "games = 8, lag = 1"));
    desk.run("run tiny.toml --out out --executor slurm --generations 3", 0);
    assert_same_as_local(&desk, 3);
    assert_eq!(arrays(&desk), ["1 0 1 2 3 4", "2 0 1 2 3 4", "3 0 1 2 3 4"]);
}

#[test]
fn the_recipe_s_options_reach_sbatch_and_the_task() {
    let desk = cluster(
        "partition = 'fast'\naccount = 'games'\ntime = '1:30'\nmemory = '2G'\ncpus = 3\ngpus = 1
        max_tasks = 2\nsbatch = ['--qos=long']\nprogram = 'echo'\nsetup = ['echo ready']
        attempts = 1\nfile_wait_seconds = 0",
    );
    desk.refuses(RUN, 1, "completed, but its shard did not show");
    let options = "--cpus-per-task=3 --gres=gpu:1 --partition=fast --account=games --time=1:30 \
        --mem=2G --qos=long --array=0-4%2 ";
    assert!(calls(&desk, "sbatch")[0].contains(options), "{}", desk.read("mock/calls"));
    let log = desk.read("out/slurm/0001-2_4.log");
    assert!(log.starts_with("ready\ntask /"), "{log}");
    assert!(log.ends_with("--generation 1 --index 4 --threads 3 --device gpu --wait 0\n"), "{log}");
}

#[test]
fn lost_tasks_alone_are_submitted_again() {
    let desk = cluster("file_wait_seconds = 0");
    desk.write("mock/fates", "CANCELLED\n\nTIMEOUT\nNODE_FAIL\nGONE\n\nFAILED\n");
    let (_, progress) = desk.run(RUN, 0);
    assert!(progress.contains("task 0 (job 2_0, attempt 1 of 3) ended as CANCELLED"), "{progress}");
    assert_eq!(arrays(&desk), ["1 0 1 2 3 4", "1 0 2 3 4", "1 2"]);
    assert_same_as_local(&desk, 1);
}

#[test]
fn a_bad_shard_is_named_once_and_made_again() {
    let desk = cluster("");
    desk.run("run tiny.toml --out out --generations 1", 0);
    desk.write("out/games/0002-0001.shard", "damaged");
    let (_, progress) = desk.run(RUN_TWO, 0);
    assert_eq!(progress.matches("0002-0001.shard: not a shard").count(), 1, "{progress}");
    assert_same_as_local(&desk, 2);
}

#[test]
fn a_task_that_keeps_failing_stops_the_run_and_names_its_log() {
    let desk = cluster("attempts = 2\nsetup = ['echo no such module', 'false']");
    desk.write("mock/fates", "RUNNING\n");
    let (_, error) = desk.run(RUN, 1);
    assert!(error.contains("attempt 2 of 2) ended as FAILED"), "{error}");
    let log = error.rsplit_once("its log is ").unwrap().1.trim_end();
    assert_eq!(fs::read_to_string(log).unwrap(), "no such module\n");
    assert_just_our_jobs_are_cancelled(&desk);
}

#[test]
fn a_shard_that_is_slow_to_show_is_waited_for() {
    let desk = cluster("attempts = 1");
    desk.write("mock/fates", "LATE\n");
    desk.run(RUN, 0);
    assert_eq!(arrays(&desk).len(), 1);
}

#[test]
fn arrays_shrink_until_the_cluster_takes_them() {
    let desk = cluster("");
    desk.write("mock/largest", "2");
    desk.run(RUN, 0);
    assert_eq!(arrays(&desk), ["1 0 1 2 3 4", "1 0 1 2", "1 0 1", "1 2 3", "1 4"]);
    assert_same_as_local(&desk, 1);
}

#[test]
fn a_second_array_waits_for_room_under_the_limit() {
    let desk = cluster("max_tasks = 2");
    desk.write("mock/largest", "3");
    kill_stuck_run(&desk);
    assert_eq!(arrays(&desk), ["1 0 1 2 3 4", "1 0 1 2"]);
}

#[test]
fn a_short_outage_is_sat_out_and_a_long_one_is_an_error() {
    let desk = cluster("attempts = 2");
    desk.write("mock/sbatch", &format!("{UNREACHABLE}QOSMaxSubmitJobPerUserLimit\n"));
    desk.write("mock/squeue", &format!("\n{}", UNREACHABLE.repeat(3)));
    desk.write("mock/fates", "FAILED\n");
    let (_, progress) = desk.run(RUN, 0);
    assert!(progress.contains("trying again"), "{progress}");
    assert_same_as_local(&desk, 1);

    configure(&desk, "outage_seconds = 0.1");
    desk.write("mock/sbatch", &UNREACHABLE.repeat(100));
    desk.refuses(RUN_TWO, 1, "gave up on Slurm after 0.1");
}

#[test]
fn a_full_queue_is_waited_out_however_long_it_takes() {
    for limit in
        ["AssocGrpSubmitJobsLimit", "QOSMaxSubmitJobPerUserLimit", "MaxJobCount limit reached"]
    {
        let desk = cluster("outage_seconds = 0");
        desk.write("mock/sbatch", &format!("{limit}\n").repeat(8));
        let (_, progress) = desk.run(RUN, 0);
        assert_eq!(progress.matches("waiting for room").count(), 1, "{progress}");
    }
}

#[test]
fn a_spoilt_credential_is_tried_again() {
    let desk = cluster("");
    desk.write(
        "mock/sbatch",
        "Protocol authentication error\nMunge encode failed: Internal error\n",
    );
    desk.run(RUN, 0);
    assert_eq!(arrays(&desk).len(), 3);
}

#[test]
fn the_user_s_environment_sends_no_job_or_log_elsewhere() {
    let mut desk = cluster("setup = ['env >seen']");
    for name in ["SBATCH_CLUSTERS", "SBATCH_ERROR", "SBATCH_ACCOUNT"] {
        desk.variables.insert(name, "other".into());
    }
    desk.run(RUN, 0);
    let seen = desk.read("seen");
    let for_sbatch: Vec<_> = seen.lines().filter(|line| line.ends_with("=other")).collect();
    assert_eq!(for_sbatch, ["SBATCH_ACCOUNT=other"]);
}

#[test]
fn a_script_of_several_lines_may_have_the_line_ends_of_windows() {
    let desk = cluster("setup = ['''true\r\ntrue''']");
    desk.run(RUN, 0);
    assert!(desk.read("out/slurm/task.sh").contains("\ntrue\ntrue\n"));
}

#[test]
fn a_refused_job_or_a_missing_slurm_is_an_error_at_once() {
    let mut desk = cluster("");
    desk.write("mock/sbatch", "invalid partition specified: fats\n");
    desk.refuses(RUN, 1, "invalid partition specified: fats");
    assert_eq!(arrays(&desk).len(), 1);

    desk.refuses("run tiny.toml --out back\\slash --executor slurm", 1, "without a backslash");

    desk.variables.insert("PATH", desk.path("nowhere").into());
    desk.refuses("run --out new --executor slurm", 1, "`sbatch` is not on the PATH");
    assert!(!desk.path("new").exists());
}

#[test]
fn a_signal_cancels_the_run_s_jobs() {
    for signal in ["INT", "TERM"] {
        let desk = cluster("");
        let run = start_stuck_run(&desk);
        desk.refuses(RUN, 1, "another process is using this folder");
        assert_eq!(unfinished_jobs(&desk).len(), 3);

        desk.write("mock/scancel", UNREACHABLE);
        crate::desk::signal(&run, signal);
        let progress = String::from_utf8(run.wait_with_output().unwrap().stderr).unwrap();
        for line in ["holding tasks back: PartitionDown", "cancelled 2 of", "interrupted"] {
            assert!(progress.contains(line), "{progress}");
        }
        assert_just_our_jobs_are_cancelled(&desk);
    }
}

#[test]
fn the_end_of_the_minutes_cancels_the_run_s_jobs() {
    let desk = cluster("");
    desk.write("mock/fates", &"PENDING\n".repeat(5));
    // On a busy machine the time may be up before anything is submitted.
    for minutes in [0.02, 0.1, 1.0] {
        if arrays(&desk).is_empty() {
            assert_eq!(desk.json(&format!("{RUN} --minutes {minutes}"))["generations"], 0);
        }
    }
    assert_eq!(calls(&desk, "scancel").len(), 1);
    assert_just_our_jobs_are_cancelled(&desk);
}

#[test]
fn a_killed_run_resumes_with_other_settings_or_none_and_cancels_what_was_left() {
    for (executor, submitted) in
        [("slurm", &["1 0 1 2 3 4", "1 1 2"][..]), ("local", &["1 0 1 2 3 4"])]
    {
        let desk = cluster("");
        kill_stuck_run(&desk);

        configure(&desk, "partition = 'other'");
        let (_, progress) = desk.run(&RUN.replace("slurm", executor), 0);
        assert!(progress.find("cancelled 2 of").unwrap() < progress.find("generation").unwrap());
        assert_eq!(arrays(&desk), submitted);
        assert_just_our_jobs_are_cancelled(&desk);
        assert_same_as_local(&desk, 1);
    }
}
