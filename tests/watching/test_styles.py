"""What is drawn, and the trace, against the log that each of 34 searches keeps for itself.

The searches in `styles` were written from textbooks' pseudocode, with no sight of the recorder.
`python -m tests.watching.test_styles 100` tries each on 100 graphs, and counts the blanks.
"""

import inspect
import random
import re
import sys
from cmath import phase
from collections import Counter
from itertools import combinations

import pytest

from puzzlekit import graphs
from puzzlekit.diagrams.drawing import NOTE_COLOUR
from puzzlekit.draw import Group, Line, Text
from puzzlekit.draw.palette import BLUE, ORANGE, PURPLE
from puzzlekit.watching import record
from tests.watching import styles
from tests.watching.scenes import words

STYLES = [*styles.RIGHT, *styles.WRONG]


def random_graph(seed):
    """Small, with few different costs, so that ties and accidents of order are common."""
    rng = random.Random(seed)
    names = [*"SABCDEF"[: rng.randint(3, 7)], "G"]
    pairs = {(rng.choice(names[max(0, n - 3) : n]), names[n]) for n in range(1, len(names))}
    pairs |= set(rng.sample(list(combinations(names, 2)), rng.randint(1, len(names) - 1)))
    edges = [(a, b, rng.randint(1, 7)) for a, b in sorted(pairs)]
    rng.shuffle(edges)
    h = {name: rng.randint(0, 6) * (name != "G") for name in names}
    return graphs.parse(edges, "S", "G", h, directed=seed % 3 == 0)


def drawn(timeline, step):
    """Read the scene: the words beside each node, the edges that stand out, and all the rest."""
    scene, drawing = timeline.scene(step), timeline._drawings[0]
    graph = max((s for s in scene.shapes if isinstance(s, Group)), key=lambda g: len(g.shapes))

    def ends_of(tail, head):
        """An arrow stops short of its node, so take the edge that points the same way."""

        def error(edge):
            a, b = drawing._ends(edge)
            return abs(a - complex(*tail)) + abs(phase((complex(*head) - a) / (b - a)))

        return frozenset(min(drawing.diagram.edges, key=error)[:2])

    notes = [s for s in graph.shapes if isinstance(s, Text) and s.colour == NOTE_COLOUR]
    places = {(round(at.real), round(at.imag)): node for node, at in drawing._labels.items()}
    edges = [s for s in graph.shapes if isinstance(s, Line) and s.colour in (BLUE, ORANGE, PURPLE)]
    said = words(scene)
    return (
        {places[round(note.x), round(note.y)]: note.text for note in notes},
        {ends_of(*edge.points) for edge in edges},
        said[said.index("G") :],
    )


def costs_in(note, h):
    """The numbers in a note that are not h, and a check of its sum."""
    if match := re.match(r"(\d+)\+(\d+)=(\d+)", note):
        g, estimate, f = map(int, match.groups())
        assert (estimate, f) == (h, g + h)
        return {g} | costs_in(note[match.end() :], h)
    assert all(int(n) == h for n in re.findall(r"\bh=(\d+)", note))
    return {int(n) for n in re.findall(r"\d+", re.sub(r"\bh=\d+", "", note))}


def check_row(row, own, following, is_ordered, tally):
    assert row.state == own["state"]
    if own["g"] is not None:
        assert row.g in (None, own["g"])
        tally["g", row.g is None] += 1
    if own["parent"] is not styles.UNKNOWN and own["parent"] is not None:
        assert row.parent in (None, own["parent"])
        tally["parent", row.parent is None] += 1
    waiting = own.get("after", {}).get("frontier")
    if waiting is None:
        return
    tally["frontier", row.frontier is None] += 1
    if row.frontier is not None:
        assert Counter(row.frontier) == Counter(state for state, _ in waiting)
        for pair in zip(row.frontier, row.priorities):
            assert pair[1] is None or pair in waiting or (pair[0], None) in waiting
        tally["order", not is_ordered] += 1
        if is_ordered and following and following[0] in row.frontier:
            # Whatever is listed before the next state must have been skipped.
            skipped = row.frontier[: row.frontier.index(following[0])]
            assert all(state in following[1] or state.is_goal() for state in skipped)


def check_picture(timeline, step, log, tally):
    notes, edges, said = drawn(timeline, step)
    afters = [own["after"] for own in log[: step + 1] if "after" in own]
    if "after" not in log[step]:
        return
    links = {frozenset(link) for after in afters for link in after["parents"]}
    links |= {frozenset([own["state"], own["parent"]]) for own in log[: step + 1]}
    assert edges <= links
    held = {pair for after in afters for pair in after["costs"]}
    held |= {(own["state"], own["g"]) for own in log[: step + 1]}
    held |= set(afters[-1]["frontier"] or ())
    current = afters[-1]["costs"]
    for node, note in notes.items() if current else ():
        costs = costs_in(note, graphs.h(node))
        if "+" in note:  # it may hold only the sum
            costs = {c if (node, c) in held else c + graphs.h(node) for c in costs}
        assert all((node, cost) in held for cost in costs), (node, note)
        if now := {cost for state, cost in current if state == node}:
            assert costs & now or not costs or any(own["state"] == node for own in log[: step + 1])
    for state, cost in current:
        beside = re.findall(r"\d+", notes.get(state, ""))
        places = [n for n, text in enumerate(said) if re.match(rf"{state}\b", text)]
        listed = re.findall(r"\d+", " ".join(text for n in places for text in said[n : n + 3]))
        is_cut = any(text.endswith(" more") for text in said)
        assert str(cost) in beside + listed or is_cut, (state, cost)
        tally["cost on the screen", str(cost) not in beside + listed] += 1


def check_style(style, seeds):
    tally = Counter()
    wanted = inspect.signature(style).parameters
    options = {k: v for k, v in {"cost": graphs.cost, "heuristic": graphs.h}.items() if k in wanted}
    for seed in seeds:
        styles.LOG.clear()
        timeline = record(style, random_graph(seed), **options)
        log, trace = list(styles.LOG), timeline.trace(0)
        assert len(trace) == len(log) == timeline.last
        for step, own in enumerate(log):
            done = {each["state"] for each in log[: step + 1]}
            skips_any = style is styles.branch_and_bound
            following = log[step + 1 :] and not skips_any and (log[step + 1]["state"], done)
            try:
                check_row(trace[step], own, following, trace.is_ordered, tally)
                check_picture(timeline, step, log, tally)
            except AssertionError as error:
                error.add_note(f"{style.__name__}, seed {seed}, step {step}\n{trace}")
                raise
        timeline.scene(timeline.last)
    return tally


@pytest.mark.parametrize("style", STYLES, ids=lambda style: style.__name__)
def test_nothing_drawn_or_traced_is_false_and_every_cost_is_visible(style):
    first = 8 * STYLES.index(style)
    tally = check_style(style, range(first, first + 8))
    if style in styles.RIGHT:
        assert not tally["g", True] and not tally["parent", True]


if __name__ == "__main__":
    total = Counter()
    for number, style in enumerate(STYLES):
        count = int(sys.argv[1])
        total += (own := check_style(style, range(number * count, (number + 1) * count)))
        print(style.__name__, {fact: n for (fact, is_blank), n in own.items() if is_blank})
    for fact in dict.fromkeys(fact for fact, _ in total):
        print(f"{fact}: {total[fact, True]:,} blank of {total[fact, True] + total[fact, False]:,}")
