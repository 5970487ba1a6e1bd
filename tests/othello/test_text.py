import re

import numpy as np
import pytest

from puzzlekit import ParseError, othello
from tests.contract import check_any_text
from tests.othello.plain import random_game
from tests.outside import reference
from tests.published import PERFECT_GAMES

ROWS = ["-X--", "-XX-", "-XO-", "----"]
AFTER_B1 = othello.new(4).after("b1")
NUMBERS = [[0, 1, 0, 0], [0, 1, 1, 0], [0, 1, -1, 0], [0, 0, 0, 0]]
WITH_A_PASS = "d3 c3 b3 b2 f5 a3 a1 c1 pass e3"


def played(moves):
    position = othello.new()
    for move in moves.split():
        position = position.after(move)
    return position


@pytest.mark.parametrize(
    "text",
    [
        "-X--/-XX-/-XO-/----/O",
        "-X---XX--XO----- O",
        "-X---XX--XO-----O",
        "-X-- -XX- -XO- ---- O to move",
        "-X-- -XX- -XO- ---- white",
        "\ufeff  .x..\r\n  .xx.\r\n\r\n  .xo.\r\n  ....\r\n  white to play\r\n",
        "Problem 3: White to move\n- X - -\n- X X -\n- X O -\n- - - -",
        "Position after b1\n-B--\n-BB-\n-BW-\n----\nTurn: W",
        "  a b c d\n1 - * - - 1\n2 - * * - 2\n3 - * O - 3\n4 - - - - 4\n  a b c d\nO to move",
        ";;;;\n;-;X;-;-\n;-;X;X;-\n;-;X;O;-\n;-;-;-;-\n;O;;;",
        ",X,,\n,X,X,\n,X,O,\n,,,\nO,,,",
        "－Ｘ－－\n－ＸＸ－\nーＸＯー\n－－－－\nＯ",
        "・●・・\n・●●・\n・●○・\n・・・・\n白番",
        "＋黑＋＋\n＋黑黑＋\n＋黑白＋\n＋＋＋＋\n白先",
        "0100\n0110\n0120\n0000\nO",
        [*ROWS, "O to move"],
        "\n".join([*ROWS, "O"]).encode("utf-16"),
    ],
)
def test_boards_as_people_write_them(text):
    assert othello.parse(text) == AFTER_B1


@pytest.mark.parametrize("rows", [ROWS, [*map(list, ROWS)], NUMBERS, np.array(NUMBERS, float)])
def test_lists_and_arrays(rows):
    assert othello.parse(rows, turn="white") == AFTER_B1


def test_a_spreadsheets_empty_rows_are_rows_of_the_board():
    assert othello.parse(",,,\n,O,X,\n,X,O,\n,,,") == othello.new(4)
    assert othello.parse([[None] * 4, ["", "O", "X", ""], ["", "X", "O", ""], [""] * 4]).size == 4


def test_the_start_needs_no_side_and_a_problem_may_carry_its_solution():
    assert othello.parse(othello.new().cells) == othello.new()
    assert othello.parse(played("f5").cells + " O; D6:+0; F6:+0;") == played("f5")


@pytest.mark.parametrize(
    "text",
    [
        "f5-d6-c3",
        "F5 - D6 - C3",
        "ｆ５、ｄ６、ｃ３。",
        "Ｆ５　Ｄ６ーＣ３",
        "1.f5 2.d6 3.c3",
        "1) f5\n2) d6\n3) c3\n",
        "Club night\n----------\nf5\td6\r\nc3",
        "move,black,white\n1,f5,d6\n2,c3,",
        "move,black,white\n1.0,f5,d6\n2.0,c3,",
        '[Event "Final"]\n[Result "33-31"]\n1. F5 D6\n2. C3',
        "Moves: f5d6c3  5-2",
        ["f5", "d6", "c3"],
        "['f5', 'd6', 'c3']",
    ],
)
def test_transcripts_as_people_write_them(text):
    assert othello.parse(text) == played("f5 d6 c3")


def test_every_published_spelling():
    facts = reference("othello_facts.json")
    for spelling in facts["spellings"]:
        assert othello.parse(spelling["text"]) == played("f5 d6 c3 d3 c4 f4")
    for mark in facts["pass_spellings"]:
        for gap in ("", " ", ",", "\n", " - "):
            moves = [mark if move == "pass" else move for move in WITH_A_PASS.split()]
            assert othello.parse(gap.join(moves)) == played(WITH_A_PASS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("f5 d6 a1", r"Move 3 \(a1\) is illegal. Black would flip nothing"),
        ("f5 f5", r"Move 2 \(f5\) is illegal. f5 is taken"),
        ("f5 pass", r"Move 2 \(pass\) is illegal"),
        (WITH_A_PASS + " h8", r"Move 10 \(h8\)"),
        ("e6f4e3f6g5d6e7f5c5 a1", r"Move 10 \(a1\) is illegal. The game is over"),
        ("c2 b4", "give its size"),
        ("f5 d6 c33", "Move 3: expected a square from a1 to h8, not 'c33'"),
        ("f5 d6 i3", "Move 3: expected a square"),
        ("f5 d6 33 d3", "Move 3: expected a square"),
        ("f5 d6 resigns", "Move 3: expected a square"),
        ("first f5\nd6", "'first f5' holds a board of its own, or moves"),
        ("  \n", "text is empty"),
        ("hello", "or a board of X, O and -.*'hello'"),
        ("-X---XX--XO---", "16, 36 or 64 squares, but this has 14"),
        ("-X--/-XX-/-XO-/----", "Say whose turn"),
        ("X to move/-X--/-XX-/-XO-/----/O", "Both Black and White"),
        ("-X--/-XZ-/-XO-/----/O", "Row 2, column 3: expected X, O or -, not 'z'"),
        ("-X--/-XX/-XO-/----/O", "Row 2 has 3 squares: expected 4"),
        ("-X--/-XX-/-XO-/----/----/O", "4, 6 or 8 rows, but this has 5"),
        ("-X--/-XX-/-X0-/----/O", "Row 3, column 3: '0' and '-' would both mean"),
        ("*X--/-XX-/-XO-/----/O", "would both mean a black disc"),
        ("0X00/0XX0/0X00/0000/O", "0 could be a white disc or an empty square"),
    ],
)
def test_a_refusal_names_the_cause(text, message):
    with pytest.raises(ParseError, match=message):
        othello.parse(text)


def test_options_that_contradict_the_text_are_refused():
    with pytest.raises(ParseError, match="4 squares wide, but size is 6"):
        othello.parse(str(AFTER_B1), size=6)
    with pytest.raises(ParseError, match="leave turn= out"):
        othello.parse("f5", turn="X")
    with pytest.raises(ParseError, match="turn must be"):
        othello.parse(ROWS, turn="red")


def test_any_text_gives_a_position_or_a_parse_error():
    check_any_text(othello.parse, [str(AFTER_B1), str(random_game(1)[30]), WITH_A_PASS, "1. F5 D6"])


def test_tournament_games_replay_to_their_scores_in_all_four_openings():
    letters, digits = "abcdefgh", "12345678"
    turned = str.maketrans(letters + digits, letters[::-1] + digits[::-1])
    swapped = str.maketrans(letters + digits, digits + letters)
    for game in reference("othello_games.csv"):
        assert othello.parse(game["moves"]).cells == game["final_board"]
        mirrored = re.sub("(.)(.)", r"\2\1", game["moves"].translate(swapped))
        for moves in (game["moves"], mirrored):
            for end in (othello.parse(moves), othello.parse(moves.translate(turned))):
                assert end.is_over()
                assert end.score() == (int(game["black_score"]), int(game["white_score"]))


def test_perfect_games_replay_to_their_published_scores():
    for size, (line, score) in PERFECT_GAMES.items():
        assert othello.parse(line, size).score() == score


def test_the_shortest_games_replay():
    facts = reference("othello_facts.json")
    for moves in facts["shortest_games"]["starting_f5"]:
        end = othello.parse(moves + " pass pass")
        assert (end.cells.count("X"), end.score()) == (13, (64, 0))
