"""No game's `parse` drops or reinterprets a part of its text in silence."""

import pytest

from puzzlekit import ParseError, klotski, othello, snake, spider, tiles

CLASSIC = ["HAAI", "HAAI", "JBBK", "JNOK", "P..Q"]
AFTER_F5 = othello.parse("f5")
BOARDS = [
    (klotski, klotski.classic()),
    (tiles, tiles.parse("123/405/786")),
    (snake, snake.new(4, 5, seed=0)),
    (othello, othello.new(4)),
]


def rows_of(state):
    """The cells of each row, without the line that says whose turn it is."""
    lines = [line for line in str(state).splitlines() if "to move" not in line]
    return [list(line.replace(" ", "")) for line in lines]


def joined(rows, between=","):
    return "\n".join(between.join(row) for row in rows)


@pytest.mark.parametrize(("game", "state"), BOARDS)
def test_comments_and_ruled_borders_change_nothing(game, state):
    rows = rows_of(state)
    comments = "# Saved on 25/12/2026\n# by the level editor,,,\n"
    assert game.parse(comments + joined(rows)) == state
    rule = "+" + "---+" * len(rows[0])
    ruled = [line for row in rows for line in (f"| {' | '.join(row)} |", rule)]
    assert game.parse("\n".join([rule, *ruled])) == state
    frame = "+" + "-" * len(rows[0]) + "+"
    assert game.parse("\n".join([frame, *(f"|{''.join(row)}|" for row in rows), frame])) == state


@pytest.mark.parametrize(("game", "state"), BOARDS[:3])
@pytest.mark.parametrize("first", [0, 1])
def test_line_numbers_and_headings_are_named(game, state, first):
    rows = rows_of(state)
    numbered = [[str(number), *row] for number, row in enumerate(rows, first)]
    with pytest.raises(ParseError, match="line numbers"):
        game.parse(joined(numbered, " "))
    heading = [str(number) for number in range(first, first + len(rows[0]))]
    with pytest.raises(ParseError, match="names the columns"):
        game.parse(joined([heading, *rows]))


@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        (klotski, "1,1,1,1,1,1/1,3,2,2,4,1/1,0,2,2,0,1/1,0,0,0,0,1/1,1,-1,-1,1,1", "walls"),
        (klotski, "WWWWWW/WBAACW/W.AA.W/W....W/WW..WW", "like a wall"),
        (klotski, "AA**/AA**/..../....", "must get out"),
        (klotski, "AA*./AA*./....", "must get out"),
        (klotski, "######\n#**a #\n#**b #\n#  ..#\n#  ..#\n######", "dots mark"),
        (klotski, joined(["abcd", *CLASSIC]), "names the columns"),
        (klotski, "A,A,B,,\nA,A,,C,\nD,,,E,", "only a margin"),
        (
            klotski,
            "\n".join(["+----+", *(f"|{row}|" for row in CLASSIC), "+-  -+"]),
            "no row of the board",
        ),
        (klotski, "||", "no cells"),
        (tiles, "# goal 0 1 2 3 4 5 6 7 8\n123/405/786", "board of its own"),
        (tiles, "Solve this board to 012345678\n123/405/786", "board of its own"),
        (tiles, "123\n405\n786\nmoves: 2", "'moves: 2' is no row"),
        (othello, f"{AFTER_F5.cells} O\nc4", "board"),
        (othello, f"{othello.new(4)}\nb1", "board or moves, not both"),
        (othello, f'[FEN "{AFTER_F5.cells} O"]\nc4', "board"),
        (othello, "(;GM[Othello]BO[8 ...]B[f5//1.0];)", "GGF"),
    ],
)
def test_what_cannot_be_placed_is_refused_with_its_cause(game, text, cause):
    with pytest.raises(ParseError, match=cause):
        game.parse(text)


@pytest.mark.parametrize(("game", "state"), [*BOARDS, (spider, spider.deal(1, 1))])
@pytest.mark.parametrize(
    "title",
    [
        "Easy",
        "demo",
        "Level 12",
        "MY BOARD:",
        "# LEVEL 1",
        "Saved 25/12/26",
        "第一問",
        "Week 3 - lab",
    ],
)
def test_one_rule_for_titles_serves_every_game(game, state, title):
    assert game.parse(f"{title}\n\n{state}") == game.parse(str(state))


@pytest.mark.parametrize(
    ("game", "text"),
    [
        (klotski, "HAAIHAAI\nJBBK\nJCCK\nPCCQ"),
        (klotski, "Haai\nhaai\njbbk\njcck\npccq"),
        (tiles, "6 7 eight\n1 2 3\n4 5 0"),
        (snake, "ooo.\n.>H.\n...*"),
    ],
)
def test_a_mistyped_first_row_is_not_dropped_as_a_title(game, text):
    with pytest.raises(ParseError):
        game.parse(text)


def test_a_title_may_name_the_moves_that_led_to_a_board():
    assert othello.parse(f"Position after f5\n{AFTER_F5}") == AFTER_F5


def test_pieces_that_happen_to_be_in_order_are_not_numbering():
    assert len(klotski.parse("ABCD/EFFG/EFFG/....").pieces) == 7
    assert len(klotski.parse("1234/5667/5667/0000").pieces) == 7


@pytest.mark.timeout(60)  # each of these once took minutes, or longer
@pytest.mark.parametrize("game", [klotski, tiles, snake, othello, spider])
def test_long_runs_of_one_sign_are_refused(game):
    for unit in ["\n", " \n", "-", " ", ",", "1", "#", "|", "a\n", "+-"]:
        with pytest.raises(ParseError):
            game.parse(unit * (99_000 // len(unit)) + "?")


def test_numbered_columns_above_an_othello_board_are_still_a_title():
    assert othello.parse(f"1 2 3 4 5 6 7 8\n{AFTER_F5}") == AFTER_F5
