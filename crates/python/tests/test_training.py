"""`run` and `train`, by call and by the command that the package installs."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import pathozero as pz

COMMAND = Path(sysconfig.get_path("scripts"), "pathozero")
TINY = """
network = { blocks = 1, channels = 8, hidden = 8 }
selfplay = { games = 12, simulations = 2, candidates = 2 }
endgames = { share = 0 }
training = { steps = 4, batch_size = 8 }
validation = { max_samples = 20 }
monitor = { pairs = 0 }
"""


def command(*arguments: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, text=True)


def test_the_call_and_the_command_train_the_same(
    tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    recipe, folders = tmp_path / "tiny.toml", [tmp_path / "call", tmp_path / "command"]
    recipe.write_text(TINY)
    pz.run(folders[0], TINY, generations=1, seed=3, device="cpu", threads=1)
    pz.run(folders[0], generations=2, device="cpu")
    assert "generation" in capsys.readouterr().err
    options = ["--out", folders[1], "--generations", 2, "--seed", 3, "--device", "cpu"]
    assert command("run", recipe, *options).returncode == 0
    by_call, by_command = (folder / "best.safetensors" for folder in folders)
    assert by_call.read_bytes() == by_command.read_bytes()
    assert "Elo" in command("match", f"net:model={by_call},nodes=2", "random", "--pairs", 1).stdout


def test_train_improves_on_a_model_that_was_made_here(games: Path, tmp_path: Path) -> None:
    start = pz.Model.random(blocks=1, channels=8, hidden=8)
    recipe = f"sources.games.path = '{games}'\ntraining = {{ steps = 60, batch_size = 32 }}"
    model = pz.train(tmp_path, recipe, init=start, device="cpu", progress=False)
    before, after = (pz.evaluate(it, games, progress=False)["overall"] for it in [start, model])
    assert after["losses"]["policy"] < before["losses"]["policy"]
    assert model.architecture == start.architecture


def test_bad_arguments_write_nothing(tmp_path: Path) -> None:
    out = tmp_path / "out"
    with pytest.raises(ValueError, match="`games`"):
        pz.run(out, "selfplay.game = 1")
    with pytest.raises(OSError, match=r"missing\.toml"):
        pz.run(out, "missing.toml")
    with pytest.raises(ValueError, match="give one of"):
        pz.run(out, minutes=1, generations=1)
    assert not out.exists()


def test_the_command_has_its_exit_statuses() -> None:
    assert command("--version").stdout == f"pathozero {pz.__version__}\n"
    assert (command("check", "missing.sgf").returncode, command("chekc").returncode) == (1, 2)


def test_slurm_is_told_to_run_the_command(tmp_path: Path) -> None:
    (tmp_path / "tiny.toml").write_text(TINY + "slurm = { attempts = 1, outage_seconds = 0 }")
    for name in ["sbatch", "squeue", "scancel"]:
        script = f'echo "$@" >"{tmp_path}/told"; exit 1' if name == "sbatch" else ""
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    arguments = ["run", "tiny.toml", "--out", "run", "--executor", "slurm", "--generations", "1"]
    subprocess.run([COMMAND, *arguments], cwd=tmp_path, env={"PATH": str(tmp_path)}, timeout=60)
    assert f" {COMMAND} " in (tmp_path / "told").read_text()


def test_importing_starts_no_thread_that_could_take_the_commands_signals() -> None:
    script = "import sys, pathozero._command; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
