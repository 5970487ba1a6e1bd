import csv
import io
import random
from itertools import combinations

import networkx as nx
import pytest

from puzzlekit import ParseError, graphs

EDGES = {"S": {"A": 1, "B": 4}, "A": {"S": 1, "B": 2}, "B": {"S": 4, "A": 2}}


@pytest.mark.parametrize(
    "source",
    [
        "S A 1\nS B 4\nA B 2",
        "\ufeff  S  A 1\r\n\r\n# a comment\nS\tB\t4\nA B 2.0  # another",
        "S-A 1, S-B 4, A-B 2",
        "S A 1; S B 4; A B 2",
        "S A 1, S B 4, A B 2",
        "from,to,cost\nS,A,1\nS, B, 4\nA,B,2",
        "S,A,1\nS B 4\nA;B;2",
        "S - A: 1\nS -- B (4)\nA <-> B = 2",
        '"S" "A" 1\n"S","B",4\n| A | B | 2 |',
        "Ｓ　Ａ　１\nＳ、Ｂ、４\nＡ　Ｂ　２",
        {"S": {"A": 1, "B": 4}, "A": {"B": 2}},
        {"S": ["A", ("B", 4)], "A": [["B", 2]]},
        EDGES,
        [("S", "A"), ("S", "B", 4), "A B 2"],
        nx.Graph([("S", "A"), ("S", "B", {"weight": 4}), ("A", "B", {"weight": 2})]),
    ],
    ids=lambda source: type(source).__name__,
)
def test_every_way_of_writing_a_graph_gives_the_same_one(source):
    start = graphs.parse(source, "S", "B")
    assert start.graph.edges == EDGES and start.moves() == ["A", "B"]


def test_neighbours_come_in_the_order_given():
    assert graphs.parse("A Z; S A; A B", "A", "B").moves() == ["Z", "S", "B"]
    assert graphs.parse({"S": ["A"], "A": ["Z", "B", "S"]}, "A", "B").moves() == ["Z", "B", "S"]


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("New York, Los Angeles, 5", ("New York", "Los Angeles")),
        ("New York, Los Angeles", ("New York", "Los Angeles")),
        ('"New York" Boston 5', ("New York", "Boston")),
        ("New York - Los Angeles 5", ("New York", "Los Angeles")),
        ("Cluj-Napoca Arad 5", ("Cluj-Napoca", "Arad")),
        ("Cluj-Napoca, Saint-Denis, 5", ("Cluj-Napoca", "Saint-Denis")),
        ("センター北 東京 5", ("センター北", "東京")),
    ],
)
def test_names_keep_their_spaces_and_dashes(line, names):
    assert graphs.parse(line, *names).moves() == [names[1]]


def test_an_arrow_or_directed_goes_one_way():
    for start in (graphs.parse("S -> A", "S", "A"), graphs.parse("S A", "S", "A", directed=True)):
        assert start.after("A").moves() == []


@pytest.mark.parametrize(
    ("source", "options", "complaint"),
    [
        ("S A 1\nA G -2", {}, r"Line 2 \('A G -2'\).*negative"),
        ("S A 1\nA G nan", {}, "Line 2.*cannot be read"),
        ("S G 1\n\nNew York Boston 5", {}, "Line 3.*quotes round a name"),
        ("S-G 1\nRimnicu Vilcea-S 80", {}, "Line 2.*by its space or by its dash"),
        ("S G 1\nG S 2", {}, "Line 2.*Line 1.*directed=True"),
        ("S g 1", {}, "goal, 'G'.*Did you mean 'g'"),
        ("S G 1\nG A 1", {"h": {"S": 1, "G": 0}}, "Line 2.*no number for A"),
        ("S G 1", {"h": {"S": -1, "G": 0}}, r"h\['S'\].*negative"),
        ("".join(f"{n} {n + 1}\n" for n in range(3000)), {}, "Line 2000.*2,000 nodes"),
        ({"S": {"G": -1}}, {}, "entry for 'S'.*negative"),
        ({"S": "AG"}, {}, "list of names"),
        ("", {}, "no edges"),
        (5, {}, "not int"),
    ],
    ids=range(13),
)
def test_a_bad_graph_is_refused_by_its_line(source, options, complaint):
    with pytest.raises(ParseError, match=complaint):
        graphs.parse(source, "S", "G", **options)


@pytest.mark.parametrize(
    "line",
    [
        *("S -> P, Q", "0 -> 1, 2", "S A 1,5", "S A 1,200", "S -> A: 1,5", "G<-A 1", "S=>A 1"),
        *("S: A 1", "S -> A 1 km", "S -> P Q", "A,G,", "S,A,1,200", 'S,A,"1,200"', "S;A;1.200"),
        *("S A 1/2", "S -> A -> B", "S -> A [weight=3]", "S A B", "S,A,x", "S,A #1", "S <- A"),
    ],
)
@pytest.mark.parametrize("others", ["S G 1", "S,G,1"])
def test_a_line_that_does_not_match_whole_is_refused(line, others):
    for text, number in ((f"{others}\n{line}", 2), (f"{line}\n{others}", 1)):
        with pytest.raises(ParseError, match=f"^Line {number} "):
            graphs.parse(text, "S", "G")


@pytest.mark.parametrize(
    "text",
    [
        *("graph LR\nS-->G", "town,neighbour\nS,G", "S A, A B\nS G", "S -> P, Q\nS G"),
        *("S A 1,5", "S -> A: 1,5", "0 -> 1, 2", "id,a,b,km\n1,S,G,4", "from,to,km,min\nS,G,1,2"),
    ],
)
def test_a_doubtful_first_line_is_refused(text):
    with pytest.raises(ParseError, match="^Line 1 "):
        graphs.parse(text, "S", "G")


@pytest.mark.parametrize(
    ("text", "head", "cost"),
    [
        ("S,Aix–Marseille,1", "Aix–Marseille", 1),
        ("S,Gate #1,4", "Gate #1", 4),
        ("S,A,4 # by bus", "A", 4),
        ("S,A # by bus", "A", 1),
        ("S A 0", "A", 0),
        ("S;Bern;4,5", "Bern", 4.5),
        ("sep=;\nvon;nach;km\nS;Bern;4,5", "Bern", 4.5),
        ("source,target\nS,A", "A", 1),
        ("a,b,distance_km\nS,A,7", "A", 7),
        (",to,from,road,km\n0,A,S,E60,7", "A", 7),
        ("S,A,7,motorway", "A", 7),
        ("| one | two | km |\n|---|---|--:|\n| S | New York | 7 |", "New York", 7),
        ("S - Room 2: 5", "Room 2", 5),
        ("S,A,7".encode("utf-16"), "A", 7),
    ],
)
def test_ordinary_tables_are_read(text, head, cost):
    assert graphs.parse(text, "S", head, directed=True).graph.edges == {"S": {head: cost}, head: {}}


def test_weight_names_the_attribute_or_the_column():
    roads = nx.Graph([("S", "G", {"distance": 436})])
    with pytest.raises(ParseError, match="weight='distance'"):
        graphs.parse(roads, "S", "G")
    for source in (roads, "from,to,minutes,distance\nS,G,300,436"):
        assert graphs.parse(source, "S", "G", weight="distance").move_cost("G") == 436
        assert graphs.parse(source, "S", "G", weight=None).move_cost("G") == 1
        with pytest.raises(ParseError):
            graphs.parse(source, "S", "G", weight="length")


PLAIN = ["A", "B", "G", "7", "12", "Arad", "東京", "n_1"]
AWKWARD = ["New York", "Los Angeles", "Cluj-Napoca", "Aix–Marseille", "Gate #1", "Paris, TX"]
AWKWARD += ["Room 2", "a:b", "x=1", "(0, 1)", "<b>", "St. John's", "A/B", "1.5", "to"]


def written_by_csv(delimiter, heading):
    def write(rows):
        file = io.StringIO()
        top = [heading[: len(rows[0])]] if heading else []
        csv.writer(file, delimiter=delimiter).writerows(top + rows)
        return file.getvalue()

    return write


def typed(link, before_cost, between, quote):
    def write(rows):
        return between.join(
            f"{quote}{a}{quote}{link}{quote}{b}{quote}" + "".join(f"{before_cost}{c}" for c in cost)
            for a, b, *cost in rows
        )

    return write


TABLES = [written_by_csv(d, heading) for d in ",;\t" for heading in ((), ("from", "to", "km"))]
LINKS = [(" ", " "), ("-", " "), (" - ", ": "), (" -> ", " "), (" -- ", " = ")]
QUOTED = [typed(*link, between, '"') for link in LINKS for between in ("\n", "; ")]
SPACED = [typed(*link, between, "") for link in LINKS[2:] for between in ("\n", "; ")]
TIGHT = [typed(*link, between, "") for link in LINKS[:2] for between in ("\n", "; ")]


def test_a_random_graph_comes_back_the_same_or_is_refused():
    chance, refused, tried = random.Random(1), 0, 0
    for _ in range(300):
        pool = chance.choice([PLAIN, PLAIN + AWKWARD, AWKWARD])
        names, has_costs = chance.sample(pool, chance.randint(2, 6)), chance.random() < 0.6
        pairs = [pair for pair in combinations(names, 2) if chance.random() < 0.5] or [names[:2]]
        rows = [[*pair, chance.choice([0, 1, 5, 2.5, 1200])][: 2 + has_costs] for pair in pairs]
        wanted = {(a, b): cost[0] if cost else 1 for a, b, *cost in rows}
        for write in TABLES + QUOTED + SPACED + TIGHT:
            tried += 1
            try:
                start = graphs.parse(write(rows), pairs[0][0], pairs[-1][1], directed=True)
            except ParseError:
                assert pool is not PLAIN and write not in QUOTED, write(rows)
                refused += 1
                continue
            edges = start.graph.edges
            assert {(a, b): edges[a][b] for a in edges for b in edges[a]} == wanted, write(rows)
    assert refused < tried / 3
