import numpy as np
import pytest

from puzzlekit import ParseError, klotski
from tests.contract import check_any_text
from tests.outside import reference

ROWS = ["HAAI", "HAAI", "JBBK", "JNOK", "P..Q"]
TEXT = "\n".join(ROWS)
NUMBERS = [[2, 1, 1, 3], [2, 1, 1, 3], [4, 5, 5, 6], [4, 7, 8, 6], [9, 0, 0, 10]]


def joined(between, empty="."):
    return "\n".join(between.join(empty if c == "." else c for c in row) for row in ROWS)


SPELLINGS = [
    *(end.join(ROWS) for end in ["\r\n", "\r", "/", " / ", "\n\n", "\n    ", " ", ",", ""]),
    *(joined(between) for between in [" ", ",", ", ", ";", "\t", " | ", "、", "，", "　"]),
    *(joined("", empty) for empty in " _-0@　・。＿"),
    *(joined(between, "") for between in ",;\t"),
    *(
        f"{title}\n{TEXT}"
        for title in ["Classic", "Easy", "My board:", "# puzzle 1", "箱入り娘", "5x4"]
    ),
    "\ufeff" + TEXT + "\n",
    TEXT.lower(),
    f"Hakoiri Musume\n{TEXT.lower()}",
    f"```\n{TEXT}\n```",
    "".join(chr(ord(c) + 0xFEE0) if c != "\n" else c for c in TEXT),
    "\n".join(f"\t{line}\t" for line in TEXT.split()),
    "\n".join(f"{line},," for line in joined(",").split()) + "\n,,,,,",
    "\n".join(",".join(f'"{c}"' for c in row) for row in ROWS),
    TEXT.encode("utf-16"),
    TEXT.encode("utf-8-sig"),
    ROWS,
    tuple(ROWS),
    list("".join(ROWS)),
    [list(row) for row in ROWS],
    repr(ROWS),
    repr(tuple(ROWS)),
    repr([list(row) for row in ROWS]),
    NUMBERS,
    str(NUMBERS),
    np.array(NUMBERS),
    np.array(NUMBERS, dtype=np.float32),
    str(np.array(NUMBERS)),
    repr(np.array(NUMBERS)),
    "张曹曹马\n张曹曹马\n赵关关黄\n赵甲乙黄\n丙　　丁",
]


@pytest.mark.parametrize("text", SPELLINGS, ids=range(len(SPELLINGS)))
def test_the_classic_as_people_write_it(text):
    assert klotski.parse(text) == klotski.classic()


def test_the_published_spellings():
    for spelling in reference("klotski_facts.json")["spellings"]:
        assert klotski.parse(spelling["text"]) == klotski.classic(), spelling["style"]


def test_margins_are_dropped_but_walls_keep_their_empty_cells():
    assert klotski.parse(",A,A,\n,A,A,\n,B,.,\n") == klotski.parse("AA/AA/B.")
    assert klotski.parse("######\n#**  #\n#**  #\n#    #\n#--###") == klotski.parse(
        "AA../AA../....", goal="..../AA../AA.."
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no board"),
        (None, "Expected text"),
        ("HAA/HAAI/JBBK/JNOK/P..Q", "row 1, column 4: expected 4 cells"),
        ("HAAI/HAAI/JBBK/JNOK/P.Q", "row 5, column 4: expected 4 cells"),
        ("HAAI/HAAI/JBBK/JNOK/P..P", "row 5, column 1 and at row 5, column 4"),
        ("HAAI/HAAI/JBbK/JNOK/P..Q", "one piece or two"),
        ("AA BC/AA DE", "not clear whether the spaces"),
        ("HAAI\nHAAI\n    \nP  Q", "blank line after row 2"),
        ("H,A,A,I\nH,A,A,I\n,,,\nP,,,Q", "blank line after row 2"),
        ("AB../CD..", "no 2x2 piece"),
        ("AA./AA.", "no centre"),
        ("AA" + "." * 10 + "/AA" + "." * 10, "limit is 10"),
        ("6 4\n" + TEXT, "says 6 by 4"),
        ("^11./.11.", "row 2, column 1: expected v"),
        ("#####\n#AA#.#\n#####", "none between"),
        (b"\xff\x00\x80", "UTF-8"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(ParseError, match=cause):
        klotski.parse(text)


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        ("AA/AA", "goal is 2 by 2"),
        ("AAA./..../..../..../....", "no piece to fill"),
        ("", "In the goal"),
    ],
)
def test_a_bad_goal(goal, cause):
    with pytest.raises(ParseError, match=cause):
        klotski.parse(TEXT, goal)


def test_any_text_gives_a_board_or_a_parse_error():
    walled = "######\n#a**b#\n#a**b#\n#c  d#\n##--##"
    check_any_text(
        klotski.parse, [TEXT, joined(" "), joined(","), walled, "^11^\nv11v\n2<>."], tries=4000
    )
