"""Wrong answers with the message that each must draw, and right ones written another way."""

from collections import deque

import pytest

from tests.course.answers import assert_draws, assert_passes, solution_with

PLANTED = [
    ("is_solved", [('door[0] != "." and ', "")], "Four empty cells"),
    ("is_solved", [("door[0] * 4", '"AAAA"')], "only for the letter A"),
    ("is_solved", [("len(grid[0]) // 2", "2")], "assumes a box"),
    ("is_solved", [("door == door[0] * 4", "door[2] == door[3]")], "all four cells"),
    ("can_slide", [(" if other != letter", "")], "blocks itself"),
    ("can_slide", [("inside and ", "")], "through a wall"),
    ("can_slide", [("0 <= row < 5", "row < 5")], "through a wall"),
    ("can_slide", [(" and not blocked", "")], "Another piece is in the way"),
    ("can_slide", [("pieces[letter]", "pieces.pop(letter)")], "changes the board it was given"),
    ("can_slide", [("return inside and not blocked", "return target")], "True or False"),
    ("slide_distance", [("distance += 1", "return 1")], "stops after one cell"),
    ("slide_distance", [("distance = 0", "distance = 1")], "one too many"),
    ("mirror_key", [("min(keys)", "keys[0]")], "mirror image gets another key"),
    ("mirror_key", [("min(keys)", "min(grid, tuple(r[::-1] for r in grid))")], "swap letters"),
    ("mirror_key", [("min(keys)", "len(keys[0])")], "different position gets the same key"),
    ("mirror_key", [("min(keys)", "sorted(keys)")], "tuple, string or frozenset"),
    ("path_to", [("path[::-1]", "path")], "reversed"),
    ("path_to", [("while state is not None", "while state")], "begin with the start"),
    ("path_to", [("path[::-1]", "path[:0:-1]")], "finish on the state"),
    ("path_to", [("path[::-1]", "path.reverse()")], "returned None"),
    ("bfs", [("popleft()", "pop()")], "wrong end"),
    ("bfs", [("path[::-1]", "path")], "reversed"),
    ("bfs", [("path[::-1]", "path[::-1][1:] or [start]")], "begin with the start"),
    ("bfs", [("path[::-1]", "path[:0:-1] or [start]")], "finish on a goal"),
    ("bfs", [("path[::-1]", "len(path)")], "list of states"),
    (
        "bfs",
        [("if is_goal(state)", "if state != start and is_goal(state)")],
        "never test the start",
    ),
    ("bfs", [("return None", "return []")], "cannot be solved"),
    (
        "bfs",
        [("    while frontier", "    start[0] = 1\n    while frontier")],
        "never change the board",
    ),
    ("hardest_start", [("if is_goal(state)]", "if is_goal(state)][:1]")], "from all of them"),
    (
        "hardest_start",
        [("order[-1]", "next(s for s in states if s not in seen)")],
        "cannot be solved",
    ),
    ("hardest_start", [("if child not in seen", "if True")], "lot of searching"),
    ("hardest_start", [("order[-1]", "len(order)")], "one of the states"),
]


@pytest.mark.parametrize(("name", "changes", "words"), PLANTED)
def test_a_planted_mistake_is_named(name, changes, words):
    assert_draws(solution_with(name, *changes), name, words)


def queue_of_paths(marks):
    def bfs(start, neighbours, is_goal):
        frontier, seen = deque([[start]]), {start} if marks == "in" else set()
        while frontier:
            path = frontier.popleft()
            if is_goal(path[-1]):
                return tuple(path)
            if marks == "out, and skips" and path[-1] in seen:
                continue
            if marks.startswith("out"):
                seen.add(path[-1])
            for child in reversed(neighbours(path[-1])):
                if child not in seen:
                    if marks.startswith("in"):
                        seen.add(child)
                    frontier.append([*path, child])
        return None

    return bfs


@pytest.mark.parametrize(
    ("marks", "words"),
    [
        ("never", "seen set"),
        ("out", "on the way out"),
        ("in, but not the start", "start is expanded"),
    ],
)
def test_mistakes_with_the_seen_set(marks, words):
    assert_draws(queue_of_paths(marks), "bfs", words)


def bfs_by_layers(first, successors, done):
    if done(first):
        return [first]
    paths, layer = {first: [first]}, [first]
    while layer:
        fresh = {c: paths[s] + [c] for s in layer for c in successors(s) if c not in paths}
        for state, path in fresh.items():
            if done(state):
                return path
        paths |= fresh
        layer = list(fresh)
    return None


def recursive_path(state, parents):
    return [] if state is None else [*recursive_path(parents[state], parents), state]


def solved_by_counting(grid):
    half = len(grid[0]) // 2
    letters = {row[col] for row in grid[-2:] for col in (half - 1, half)}
    return len(letters) == 1 and letters != {"."}


def slides_into_free_cells(pieces, letter, direction):
    free = {(r, c) for r in range(5) for c in range(4)}.difference(*pieces.values())
    return all(
        (r + direction[0], c + direction[1]) in free | pieces[letter] for r, c in pieces[letter]
    )


def shortest_ray(grid, letter, direction):
    def ray(r, c):
        r, c = r + direction[0], c + direction[1]
        inside = 0 <= r < len(grid) and 0 <= c < len(grid[0])
        return 1 + ray(r, c) if inside and grid[r][c] in (".", letter) else 0

    return min(ray(r, c) for r, row in enumerate(grid) for c, x in enumerate(row) if x == letter)


def key_as_a_pair(grid):
    def pieces(rows):
        cells = [(x, r, c) for r, row in enumerate(rows) for c, x in enumerate(row) if x != "."]
        return frozenset(frozenset((r, c) for y, r, c in cells if y == x) for x, _, _ in cells)

    return frozenset([pieces(grid), pieces([row[::-1] for row in grid])])


def hardest_by_layers(states, neighbours, is_goal):
    layer = set(filter(is_goal, states))
    seen = set(layer)
    while following := {child for state in layer for child in neighbours(state)} - seen:
        layer, seen = following, seen | following
    return min(layer, key=str)


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("bfs", queue_of_paths("in")),
        ("bfs", queue_of_paths("out, and skips")),
        ("bfs", bfs_by_layers),
        ("path_to", recursive_path),
        ("is_solved", solved_by_counting),
        ("can_slide", slides_into_free_cells),
        ("slide_distance", shortest_ray),
        ("mirror_key", key_as_a_pair),
        ("hardest_start", hardest_by_layers),
    ],
)
def test_a_right_answer_passes_however_it_is_written(name, function):
    assert_passes(function, name)
