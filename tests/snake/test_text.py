import random

import numpy as np
import pytest

from puzzlekit import ParseError, snake
from tests.contract import check_any_text
from tests.snake import plain

TEXT = "v...\n>>H.\n...*"


def test_any_text_gives_a_game_or_a_parse_error():
    check_any_text(snake.parse, [TEXT, "1,0,0\n0,0,-1", "v<\n>X\n*.", "H*"])


def test_every_game_survives_the_round_trip():
    chance = random.Random(2)
    for seed in range(600):
        rows, cols = chance.randint(1, 7), chance.randint(1, 7)
        body = plain.random_body(chance, rows, cols) if rows * cols > 1 else [(0, 0)]
        game = snake.new(rows, cols, seed, body=body)
        for state in game, *map(game.after, game.moves()):
            assert snake.parse(str(state), seed) == state


@pytest.mark.parametrize(
    "typed",
    [
        TEXT,
        "\ufeffv...\r\n>>H.\r\n...*\r\n",
        "My snake\n\n    v...\n    >>H.\n\n    ...*",
        "Level 1\nv.../>>H./...*",
        "蛇のゲーム\nｖ．．．\n＞＞Ｈ．\n・・・＊",
        "↓。。。\n》》h。\n。。。★",
        "V _ _ _\n> > h _\n_ _ _ *",
        "v,,,\n>,>,H,\n,,,*",
        "v;0;0;0\n>;>;H;0\n0;0;0;-1",
        "v\t\t\t\n>\t>\tH\t\n\t\t\t*",
        TEXT.encode("utf-16"),
        TEXT.split(),
        [list(row) for row in TEXT.split()],
        np.array([list(row) for row in TEXT.split()]),
    ],
)
def test_text_as_people_type_it(typed):
    game = snake.parse(typed)
    assert (game.rows, game.cols, game.food) == (3, 4, (2, 3))
    assert game.body == ((1, 2), (1, 1), (1, 0), (0, 0))


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        (",,,\n,>,H,\n,,*,\n,,,", "....\n.>H.\n..*.\n...."),
        ("H,,\n,,\n,*,", "H..\n...\n.*."),
        ("\t\t\nH\t\t*\n", "...\nH.*"),
        ([["", "H", ""], ["", "", ""], ["", "*", ""]], ".H.\n...\n.*."),
        (",,,\n,H,.,\n,.,*,", "H.\n.*"),  # here the dots show that blanks are only a margin
        (["H.", ".*"], "H.\n.*"),
    ],
)
def test_rows_and_columns_of_blank_cells_are_never_dropped_in_silence(typed, text):
    assert str(snake.parse(typed)) == text


@pytest.mark.parametrize("convert", [np.array, lambda g: np.array(g, float), list, str, repr])
def test_an_array_is_read_when_the_snake_is_one_cell(convert):
    grid = [[1, 0, 0], [0, 0, -1]]
    for source in convert(grid), str(np.array(grid)), repr(np.array(grid, float)):
        assert str(snake.parse(source)) == "H..\n..*"


def test_an_array_is_read_as_numpy_saves_it(tmp_path):
    np.savetxt(tmp_path / "grid.txt", [[1, 0, 0], [0, 0, -1]])
    assert str(snake.parse((tmp_path / "grid.txt").read_text())) == "H..\n..*"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no grid"),
        ("..*", "no head"),
        ("H.H", "row 1, column 3: expected one head"),
        ("H*/.*", "row 2, column 2: expected one food"),
        ("H../.*", "Row 2 has 2 cells, but row 1 has 3"),
        ("H.?", "row 1, column 3: expected H"),
        ("..o./H..*", "row 1, column 3: expected H"),
        ("nan,0,0/1,0,-1", "row 1, column 1: expected H"),
        ("H>.", "row 1, column 2: > must point at more of the snake"),
        (">H<", "forks"),
        ("H><", "never reach the head"),
        ([[1, 1], [0, -1]], "does not say which way"),
        (">X", "has not crashed"),
        ("H" + "." * 64, "limit of 64x64"),
    ],
)
def test_an_error_says_where_and_why(text, message):
    with pytest.raises(ParseError, match=message):
        snake.parse(text)
