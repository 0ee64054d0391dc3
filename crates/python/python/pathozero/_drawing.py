"""A position as a picture, for notebooks."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._native import Position, _Side

CELL, MARGIN = 48, 22
PANEL_CELL, PANEL_LEFT = 30, 350
WIDTH, HEIGHT = 510, 342
SETTLEMENT = 6
COLOURS: dict[_Side, str] = {"plague": "#c8371e", "doctor": "#1c6fc4"}
BOARD_LETTERS, PANEL_LETTERS = "abcdef", "ghijk"


def draw(position: Position) -> str:
    """Give the SVG of the board, the panel beside it, and who is to move."""
    state = str(position).splitlines()[-1]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" role="img" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="13" '
        f'text-anchor="middle"><title>{state}</title>'
        + _square(0, 0, WIDTH, "#fff", "none")
        + "".join([*_board(position), *_panel(position)])
        + _text(MARGIN + 3 * CELL, HEIGHT - 16, state, "#222")
        + "</svg>"
    )


def _board(position: Position) -> Iterator[str]:
    white, stacks = position.white, position.stacks
    yield from _letters(BOARD_LETTERS, MARGIN, CELL)
    for row, column in product(range(6), repeat=2):
        x, y, height = MARGIN + CELL * column, MARGIN + CELL * row, abs(int(stacks[column, row]))
        yield _square(x, y, CELL, "#f3eee2" if white[column, row] else "#45433f", "#8c877c")
        if height:
            colour = COLOURS["plague" if stacks[column, row] > 0 else "doctor"]
            if height == SETTLEMENT:
                yield _square(x + 3, y + 3, CELL - 6, colour, "#fff")
            else:
                yield _square(x + 28, y + 28, 17, colour, "#fff")
                yield _text(x + 36.5, y + 36.5, str(height), "#fff")
    for side in COLOURS:
        for cell in position.pieces(side):
            x, y = (MARGIN + CELL * BOARD_LETTERS.index(letter) for letter in cell)
            yield _disc(x + 17, y + 17, 13, side)


def _panel(position: Position) -> Iterator[str]:
    yield from _letters(PANEL_LETTERS, PANEL_LEFT, PANEL_CELL)
    for row, column in product(range(-2, 3), repeat=2):
        if abs(row * column) < 4:
            x, y = PANEL_LEFT + PANEL_CELL * (column + 2), MARGIN + PANEL_CELL * (row + 2)
            is_inner = max(abs(row), abs(column)) < 2
            yield _square(x, y, PANEL_CELL, "#ddd6c4" if is_inner else "#f3eee2", "#8c877c")
    share_a_cell = position.token("plague") == position.token("doctor")
    for side, shift in zip(COLOURS, (-5, 5), strict=True):
        if cell := position.token(side):
            x, y = (PANEL_CELL * PANEL_LETTERS.index(letter) + 15 for letter in cell)
            aside = shift * share_a_cell
            yield _disc(PANEL_LEFT + x + aside, MARGIN + y + aside, 10, side)


def _letters(letters: str, left: int, cell: int) -> Iterator[str]:
    for place, letter in enumerate(letters):
        yield _text(left + cell * (place + 0.5), MARGIN / 2, letter, "#666")
        yield _text(left - MARGIN / 2, MARGIN + cell * (place + 0.5), letter, "#666")


def _square(x: float, y: float, size: float, fill: str, stroke: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{size}" height="{size}" fill="{fill}" stroke="{stroke}"/>'


def _disc(x: float, y: float, radius: float, side: _Side) -> str:
    disc = f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{COLOURS[side]}" stroke="#fff"/>'
    return disc + _text(x, y, side[0].upper(), "#fff")


def _text(x: float, y: float, text: str, fill: str) -> str:
    return f'<text x="{x}" y="{y + 4.5}" fill="{fill}">{text}</text>'
