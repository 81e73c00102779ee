"""A record of moves: "5-5 5-1", "1. 5-5 5-1" or "55 51"."""

import re
from collections.abc import Iterator
from contextlib import suppress

from engine.errors import EngineError
from engine.variants.ultimate.board import HOW_TO_MOVE, UltimateBoard, written_move

_DASH = re.compile(r" *[-\u2010-\u2015\N{MINUS SIGN}] *")
_WORD = re.compile(r"[^\s,;|\[\]()'\"\u2018-\u201f`]+")
_NUMBER = re.compile(r"(\d+)(?:\.+|:|\))(?!\d(?![-.:/]?\d))")
"""The number before a move. The "1." of "1.5" is not one, but that of "1.5-5" is."""
_RESULTS = ("1-0", "0-1", "1/2-1/2", "1\N{FRACTION SLASH}2-1\N{FRACTION SLASH}2")

JSON, PYTHON = "the JSON's 1 to 81", "Python's 0 to 80"
CONTEST = "the contest's rows and columns from 0"


def read_record(text: str) -> UltimateBoard:
    text = _DASH.sub("-", text)
    if "(" not in text:
        text = re.sub(r"(?<!\S)(\d+)\)", r"\1. ", text)  # "1) 5-5"
    words = _WORD.findall(text)
    if words and all(re.fullmatch(r"[0-9]{1,2}", word) for word in words):
        return _read_numbers(words, listed="[" in text)
    if words[:1] == ["1"]:  # A table's first column numbers its rows, with no dots.
        words = [f"{word}." if word.isdecimal() else word for word in words]
    return _replay(words)


def _replay(words: list[str]) -> UltimateBoard:
    board = UltimateBoard()
    for word in words:
        if board.is_over and word in _RESULTS:
            continue
        if number := _NUMBER.match(word):
            # A record numbers either each move or each pair, and a gap means a line is lost.
            if int(number[1]) - 1 not in (board.ply, board.ply // 2):
                raise EngineError(
                    f"Move {board.ply + 1} is numbered {number[1]}: look for a move that is "
                    "missing or repeated before it."
                )
            if not (word := word[number.end() :]):
                continue
        try:
            board = board.play(written_move(word.removesuffix(".")))
        except EngineError as error:
            raise EngineError(f"Move {board.ply + 1}: {error} It reads {word[:20]!r}.") from None
    return board


def _read_numbers(words: list[str], *, listed: bool) -> UltimateBoard:
    """Bare numbers are boards and cells, unless they make a game in another way of counting too."""
    in_pairs = all(len(word) == 1 for word in words) and len(words) % 2 == 0
    names = [a + b for a, b in zip(words[::2], words[1::2], strict=True)] if in_pairs else words
    rivals = dict(_other_games([int(word) for word in words], in_pairs=in_pairs))
    try:
        board = _replay(names)
    except EngineError:
        if not rivals:
            raise
        raise EngineError(f"{HOW_TO_MOVE} For those numbers, write {_choices(rivals)}.") from None
    if not listed:  # Python's numbers come in its brackets.
        rivals.pop(PYTHON, None)
    own = [written_move(name) for name in names]
    if rivals := {way: moves for way, moves in rivals.items() if moves != own}:
        choices = _choices({"boards and cells": own} | rivals)
        raise EngineError(f"Those numbers are ambiguous: write {choices}.")
    return board


def _other_games(numbers: list[int], *, in_pairs: bool) -> Iterator[tuple[str, list[int]]]:
    """Each other way of counting in which the numbers are a legal game, with its moves."""
    ways = {JSON: [number - 1 for number in numbers], PYTHON: numbers}
    if in_pairs:
        cell_at = {UltimateBoard().place_of(cell): cell for cell in range(81)}
        places = zip(numbers[::2], numbers[1::2], strict=True)
        ways[CONTEST] = [cell_at.get(place, -1) for place in places]
    for way, moves in ways.items():
        with suppress(EngineError):
            UltimateBoard.from_moves(moves)
            yield way, moves


def _choices(games: dict[str, list[int]]) -> str:
    return ", or ".join(
        f'"{" ".join(map(UltimateBoard().name_of, moves))}" if they are {way}'
        for way, moves in games.items()
    )
