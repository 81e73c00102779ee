"""The picture of an Ultimate board in play. Every move needs one, so it is made of tiles."""

import io

from PIL import Image, ImageDraw

from bot.pictures.colours import GOLD, GREY, MARK, PAPER, RED, TILE, TILES
from bot.pictures.sight import Sight
from bot.pictures.tiles import BARRED, DRAWN, IN_PLAY, INKS, TINTS, WINNING, index_of, sheet, tile
from engine.position import SIDES

CELL = 51, 41
"""A phone scales the picture to its width, so cells that are wider than tall save it height."""
CELL_GAP, BOARD_GAP, MARGIN = 3, 14, 8
BOARD = 3 * CELL[0] + 2 * CELL_GAP, 3 * CELL[1] + 2 * CELL_GAP
SIZE = 3 * BOARD[0] + 2 * (BOARD_GAP + MARGIN), 3 * BOARD[1] + 2 * (BOARD_GAP + MARGIN)


def live_picture(sight: Sight) -> bytes:
    image, board = sheet(SIZE), sight.board
    pen, marks = ImageDraw.Draw(image), board.cells
    for small, state in enumerate(board.boards):
        if small in sight.in_play:
            _frame(pen, corner_of(9 * small), BOARD, GOLD, outside=5, width=3)
        if state in (*SIDES, DRAWN):
            image.paste(_cover(state, wins=small in board.winning_boards), corner_of(9 * small))
            continue
        for cell in range(9 * small, 9 * small + 9):
            image.paste(_cell(sight, cell, marks[cell]), corner_of(cell))
    if board.winner:
        _strike(pen, board.winning_boards[0], board.winning_boards[-1])
    if (last := sight.last_move) is not None:
        # It may have closed its board, and must show all the same: it decides the next one.
        image.paste(_cell(sight, last, marks[last]), corner_of(last))
        _frame(pen, corner_of(last), CELL, MARK, outside=2, width=4)
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    return file.getvalue()


def corner_of(cell: int) -> tuple[int, int]:
    """Its top left pixel."""
    (big_row, big_column), (row, column) = divmod(cell // 9, 3), divmod(cell % 9, 3)
    return (
        MARGIN + big_column * (BOARD[0] + BOARD_GAP) + column * (CELL[0] + CELL_GAP),
        MARGIN + big_row * (BOARD[1] + BOARD_GAP) + row * (CELL[1] + CELL_GAP),
    )


def _cover(state: str, *, wins: bool) -> Image.Image:
    if wins:
        return tile(BOARD, WINNING, state)
    return tile(BOARD, TINTS.get(state, TILE), state, INKS.get(state, GREY))


def _cell(sight: Sight, cell: int, mark: str) -> Image.Image:
    if mark in SIDES:
        return tile(CELL, TILE, mark, INKS[mark])
    if cell in sight.steps:
        number, side = sight.steps[cell]
        return tile(CELL, WINNING if side == sight.board.turn else TILES[side], f"{side}{number}")
    colour = IN_PLAY if cell // 9 in sight.in_play else TILE
    if cell in sight.numbers:
        is_a_boards = len(sight.in_play) > 1
        colour, ink = (GOLD, PAPER) if is_a_boards else (colour, GOLD)
        return tile(CELL, colour, str(sight.numbers[cell]), ink)
    return tile(CELL, colour, BARRED, RED) if cell in sight.tried else tile(CELL, colour)


def _frame(
    pen: ImageDraw.ImageDraw,
    corner: tuple[int, int],
    size: tuple[int, int],
    colour: str,
    *,
    outside: int,
    width: int,
) -> None:
    (x, y), (across, down) = corner, size
    box = x - outside, y - outside, x + across + outside - 1, y + down + outside - 1
    pen.rounded_rectangle(box, 5 + outside, outline=index_of(colour), width=width)


def _strike(pen: ImageDraw.ImageDraw, first: int, last: int) -> None:
    """A line through the boards that won, from the middle of one to the middle of another."""
    corners = (corner_of(9 * small) for small in (first, last))
    ends = [(x + BOARD[0] // 2, y + BOARD[1] // 2) for x, y in corners]
    for colour, width in ((PAPER, 15), (GOLD, 9)):
        pen.line(ends, index_of(colour), width)
        for end in ends:
            pen.circle(end, width // 2, index_of(colour))
