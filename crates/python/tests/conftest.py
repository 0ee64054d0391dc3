from pathlib import Path

import pytest

import pathozero as pz


@pytest.fixture(scope="session")
def games(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("games")
    pz.selfplay("net:nodes=4", folder, games=150, progress=False)
    return folder


@pytest.fixture(scope="session")
def puzzles() -> Path:
    return Path(__file__).parents[3] / "datasets" / "puzzles"


@pytest.fixture
def finished() -> pz.Record:
    game, player = pz.Record(pz.Position.start(1), plague="Ada"), pz.Player("random")
    while not game.position.is_over:
        game.play(player.choose(game).move)
    return game
