from itertools import product

import numpy as np
import pytest

from puzzlekit import ParseError, tiles
from tests.contract import check_any_text
from tests.outside import reference

NUMBERS = [[8, 6, 7], [2, 5, 4], [3, 0, 1]]
CELLS = (8, 6, 7, 2, 5, 4, 3, 0, 1)


def joined(between=" ", blank="0", end="\n"):
    return end.join(between.join(str(tile or blank) for tile in row) for row in NUMBERS)


TEXT = joined()
TITLES = ["Hardest", "8-puzzle", "Puzzle 1", "My hard board", "# board 12", "3x3", "3 x 3", "3×3"]
SPELLINGS = [
    *(joined(end=end) for end in ["\r\n", "\r", "/", " / ", "\n\n", "\n    ", " ", "; ", " | "]),
    *(joined(gap) for gap in ["", "  ", ",", ", ", ";", "\t", " | ", "、", "，", "　", "\xa0"]),
    *(joined(blank=blank) for blank in [*"._-xX*9□・＿", "-1", "None", "空"]),
    *(joined(between, blank="") for between in ",;\t"),
    *(f"{title}\n{TEXT}" for title in [*TITLES, "八数码", "８パズル", "Start:", "3", "3 3"]),
    f"Puzzle 1\nby the window\n\n{TEXT}",
    "A,B,C\n" + joined(","),
    "Puzzle,,\n" + joined(","),
    "Puzzle 1\n" + joined(""),
    "867254301",
    "8 puzzle\n867254301",
    joined(",", end=","),
    joined(",", end=",\n"),
    joined(",", end=" / "),
    joined(",", end=";"),
    "\ufeff" + TEXT + "\n",
    f"```\n{TEXT}\n```",
    "８　６　７／２　５　４／３　０　１",
    "+---+---+---+\n| 8 | 6 | 7 |\n+---+---+---+\n| 2 | 5 | 4 |\n| 3 |   | 1 |\n+---+---+---+",
    "┌───┬───┬───┐\n│ 8 │ 6 │ 7 │\n│ 2 │ 5 │ 4 │\n│ 3 │   │ 1 │\n└───┴───┴───┘",
    "08 06 07\n02 05 04\n03 00 01",
    "\n".join(f",{line},," for line in joined(",").split()) + "\n,,,,,",
    "\n".join(",".join(f'"{tile}"' for tile in row) for row in NUMBERS),
    TEXT.encode("utf-16"),
    CELLS,
    str(CELLS),
    NUMBERS,
    str(NUMBERS),
    f"start = {NUMBERS}",
    f"start = np.array({NUMBERS})",
    [[8, 6, 7], [2, 5, 4], [3, None, 1]],
    ["867", "254", "301"],
    TEXT.splitlines(),
    np.array(CELLS),
    np.array(NUMBERS),
    np.array(NUMBERS, float),
    str(np.array(NUMBERS)),
    str(np.array(NUMBERS, float)),
    repr(np.array(NUMBERS)),
]


@pytest.mark.parametrize("text", SPELLINGS, ids=lambda text: ascii(text)[:40])
def test_one_board_as_people_write_it(text):
    board = tiles.parse(text)
    assert (board.cells, board.cols) == (CELLS, 3)


@pytest.mark.parametrize(
    ("text", "cells", "cols"),
    [
        ("1,2,3\n4,5,", (1, 2, 3, 4, 5, 0), 3),
        (",1\n2,3", (0, 1, 2, 3), 2),
        ("\t1\t2\n3\t4\t5", (0, 1, 2, 3, 4, 5), 3),
        ("3 2\n1 0\n4 5", (3, 2, 1, 0, 4, 5), 2),  # a first row that only looks like a size
        ("2 x 3\n1 4 5\n6 7 8", (2, 0, 3, 1, 4, 5, 6, 7, 8), 3),
        ("1,2,3,4,5,6,7,8;9,10,11,12,13,14,15,0", (*range(1, 16), 0), 8),  # not 4 by 4
        ("[1 2 3; 4 0 5]", (1, 2, 3, 4, 0, 5), 3),
        ("2 2\n1 0\n3 2", (1, 0, 3, 2), 2),
        ("2 3\n1 2 3\n4 0 5", (1, 2, 3, 4, 0, 5), 3),
        ("1 2 3 4; 5 6 7 0", (1, 2, 3, 4, 5, 6, 7, 0), 4),
        (list(range(1, 17)), (*range(1, 16), 0), 4),
    ],
)
def test_the_blank_and_the_shape_are_not_misread(text, cells, cols):
    board = tiles.parse(text)
    assert (board.cells, board.cols) == (cells, cols)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no tiles"),
        ("1 2 3 4 5 0", "where the rows end"),
        ("1 2 3\n4 5\n6 7 8", "Row 2 has 2 cells"),
        ("1 2 3\n4 4 6\n7 8 0", "row 2, column 1 and again at row 2, column 2"),
        ("1 2 3\n4 5 6\n7 9 0", "a blank"),
        ("1 2 3\n4 5 6\n7 80 0", "row 3, column 2.*1 to 8"),
        ("1 2 3\n4 5 6\n7 8 O", "row 3, column 3.*'O'"),
        ("6 7 B\n1 2 3\n4 5 0", "row 1, column 3"),  # not a title over a board of 2 by 3
        ("6 7\n1 2 3\n4 5 0", "Row 1 has 2 cells"),
        ("1 2.5\n3 0", "row 1, column 2"),
        ([list(range(11)), list(range(11, 22))], "2 by 11"),
        (None, "Expected text"),
    ],
)
def test_an_error_names_the_cause(text, words):
    with pytest.raises(ParseError, match=words):
        tiles.parse(text)


def test_a_file_saved_by_numpy(tmp_path):
    board = tiles.shuffled(10, 10, seed=1)
    np.savetxt(tmp_path / "board.txt", np.reshape(board.cells, (10, 10)))
    assert tiles.parse((tmp_path / "board.txt").read_bytes()) == board


def test_a_goal_is_read_and_checked_like_a_board():
    assert tiles.parse("123/450", goal=(0, 1, 2, 3, 4, 5)).goal == (0, 1, 2, 3, 4, 5)
    with pytest.raises(ParseError, match="goal is 3 by 2, but the board is 2 by 3"):
        tiles.parse("123/450", goal="12/34/50")
    with pytest.raises(ParseError, match="In the goal: There is tile 1"):
        tiles.parse("123/450", goal="113/450")


def test_korfs_own_form_needs_his_goal():
    for row in reference("tiles_korf.csv"):
        assert not tiles.is_solvable(tiles.parse(row["board_blank_first"]))
        for board in (
            tiles.parse(row["board_blank_first"], goal=list(range(16))),
            tiles.parse(row["board_blank_last"]),
        ):
            assert tiles.is_solvable(board) and tiles.manhattan(board) == int(row["manhattan"])


def test_every_size_survives_the_round_trip():
    for rows, cols, seed in product(range(2, 11), range(2, 11), range(3)):
        board = tiles.shuffled(rows, cols, seed)
        assert (
            tiles.parse(str(board)) == tiles.parse(np.reshape(board.cells, (rows, cols))) == board
        )


def test_any_text_gives_a_board_or_an_error():
    check_any_text(tiles.parse, [TEXT, str(NUMBERS), "123/450", str(tiles.shuffled(4, 5, 1))])
