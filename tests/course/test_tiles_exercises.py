"""Wrong answers with the message that each must draw, and right ones written another way."""

import heapq
from collections import deque
from functools import cache

import pytest

from puzzlekit import check, search, tiles
from tests.course.answers import assert_draws, assert_passes, solution_with

INSIDE = "0 <= r < rows and 0 <= c < cols"
PUSH = "depths[child] = len(path)"
PLANTED = [
    ("tile_neighbours", [(INSIDE, "0 <= r * cols + c < len(cells)")], "crosses a row"),
    ("tile_neighbours", [("0 <= r < rows", "r < rows")], "negative index"),
    ("tile_neighbours", [("0 <= r < rows", "0 <= r < min(rows, cols)")], "can slide too"),
    ("tile_neighbours", [("tuple(child)", "child")], "as a tuple"),
    ("tile_neighbours", [("return found", "return found * 2")], "listed twice"),
    ("tile_neighbours", [("child[r * cols + c], 0", "0, 0")], "swaps the blank"),
    ("tile_neighbours", [("(row - 1, col),", "(row - 1, col - 1),")], "not next to the blank"),
    ("is_solvable", [(" + rows_below * (cols - 1)", "")], "rule for odd widths"),
    ("is_solvable", [(" if tile != 0", "")], "count the blank"),
    ("is_solvable", [(" * (cols - 1)", "")], "add its row on an odd width"),
    ("is_solvable", [("len(cells) // cols - 1 -", "1 +")], "rows below the blank"),
    ("manhattan", [("tile != 0", "True"), ("tile - 1", "(tile - 1) % 9")], "count the blank"),
    ("manhattan", [("tile - 1", "tile")], "overestimates"),
    ("manhattan", [("abs(row - home_row) + abs(col - home_col)", "index != tile - 1")], "once"),
    ("manhattan", [("abs(row - home_row) + ", "")], "the rows and the columns"),
    ("manhattan", [("total += ", "total -= ")], "zero or more"),
    ("my_heuristic", [("tiles.manhattan", "tiles.linear_conflict")], "overestimates"),
    ("my_heuristic", [("else 2", "else 0")], "higher than linear conflict"),
    ("my_heuristic", [("tiles.manhattan", "tiles.pattern_sum")], "package's own"),
    ("pattern_distance", [("if tile in group", "if True")], "other tiles too"),
    ("depth_limited", [("len(path) - 1 < limit", "len(path) < limit")], "before it looks"),
    ("depth_limited", [("len(path) - 1 < limit", "len(path) - 2 < limit")], "longer than"),
    ("depth_limited", [("return path", "return path[::-1]")], "reversed"),
    ("depth_limited", [("return path", "return True")], "list of states"),
    ("depth_limited", [("return None", "return []")], "answer is None"),
    (
        "depth_limited",
        [
            ("    def extend", "    seen = {start}\n\n    def extend"),
            ("child not in path", "child not in seen and not seen.add(child)"),
        ],
        "seen set",
    ),
    ("meet_in_middle", [("moves += 1", "moves += 2")], "only once"),
    ("meet_in_middle", [("moves = 0", "moves = 1")], "start is the goal"),
    ("meet_in_middle", [("return None", "return -1")], "never meet"),
    (
        "meet_in_middle",
        [("= other_frontier, other_seen, frontier, seen", "= frontier, seen, {goal}, {goal}")],
        "both ends take turns",
    ),
    ("astar", [("len(path) + heuristic(child)", "heuristic(child)")], "guess alone"),
    ("astar", [(" + heuristic(child)", "")], "Is the guess used"),
    ("astar", [(" or len(path) < depths[child]", "")], "first found by a long way"),
    ("astar", [("next(ticket)", "0")], "compare two boards"),
    ("astar", [("return None", "return []")], "cannot be solved"),
    ("astar", [(PUSH, f"if is_goal(child): return [*path, child]\n{' ' * 16}{PUSH}")], "generated"),
    (
        "astar",
        [
            (PUSH, f"if is_goal(child): return [*path, child]\n{' ' * 16}{PUSH}"),
            ("child), next(ticket)", "child), len(path) + next(ticket) / 1e6"),
        ],
        "generated",
    ),
    ("next_bound", [("return lowest(state, 0)", "return bound + 2")], "always adds two"),
    ("next_bound", [("total > bound", "total >= bound")], "equal to the bound"),
    ("next_bound", [("min(", "max(")], "not the right answer"),
]


@pytest.mark.parametrize(("name", "changes", "words"), PLANTED)
def test_a_planted_mistake_is_named(name, changes, words):
    assert_draws(solution_with(name, *changes), name, words)


def test_the_nearest_overestimated_board_is_drawn():
    near, far = tiles.parse("023/156/478"), tiles.parse("867/254/301")

    def guess(board):
        return 99 if board in (near, far) else 0

    verdict = check(guess, "my_heuristic")
    assert verdict.board == near and "4 moves from the goal" in verdict.headline
    assert "<img" in verdict._repr_html_()


def neighbours_by_index(cells, cols):
    blank = cells.index(0)
    for index, tile in enumerate(cells):
        if abs(index - blank) == cols or abs(index - blank) == 1 and max(index, blank) % cols:
            yield tuple({0: tile, tile: 0}.get(other, other) for other in cells)


def solvable_by_snaking(cells, cols):
    def parity(flat):
        rows = [flat[at : at + cols][:: (-1) ** (at // cols)] for at in range(0, len(flat), cols)]
        order = [tile for row in rows for tile in row if tile]
        return sum(a > b for i, a in enumerate(order) for b in order[i:]) % 2

    return parity(cells) == parity((*range(1, len(cells)), 0))


def manhattan_by_tile(board):
    places = enumerate(map(board.cells.index, range(1, 9)))
    return sum(abs(home // 3 - at // 3) + abs(home % 3 - at % 3) for home, at in places)


def limited_by_recursion(start, neighbours, is_goal, limit):
    if is_goal(start):
        return [start]
    for child in neighbours(start) if limit else []:
        if path := limited_by_recursion(child, neighbours, is_goal, limit - 1):
            return [start, *path]
    return None


def meeting_by_queues(whole_depths):
    def meet(start, goal, neighbours):
        ends = [(deque([state]), {state: 0}) for state in (start, goal)]
        while start != goal and ends[0][0]:
            (queue, depths), (_, others) = ends
            for _ in range(len(queue) if whole_depths else 1):
                state = queue.popleft()
                for child in neighbours(state):
                    if child in others:
                        return depths[state] + 1 + others[child]
                    if child not in depths:
                        depths[child] = depths[state] + 1
                        queue.append(child)
            ends.reverse()
        return 0 if start == goal else None

    return meet


def astar_with_a_closed_set(start, neighbours, is_goal, heuristic):
    frontier, closed = [(0, 0, "", (start,))], set()
    while frontier:
        path = heapq.heappop(frontier)[-1]
        if is_goal(path[-1]):
            return path
        if path[-1] not in closed:
            closed.add(path[-1])
            for child in neighbours(path[-1]):
                longer = (*path, child)
                entry = (len(path) + heuristic(child), len(path), repr(longer), longer)
                heapq.heappush(frontier, entry)
    return None


def bound_by_a_stack(state, neighbours, heuristic, bound):
    stack, over = [(state, 0)], []
    while stack:
        state, depth = stack.pop()
        if depth + heuristic(state) > bound:
            over.append(depth + heuristic(state))
        else:
            stack += [(child, depth + 1) for child in neighbours(state)]
    return min(over)


def distance_by_masking(board, group):
    @cache
    def neighbours(cells):
        blank = cells.index(0)
        return [
            tuple(cells[i] if at == blank else 0 if at == i else t for at, t in enumerate(cells))
            for i in range(len(cells))
            if abs(i // 3 - blank // 3) + abs(i % 3 - blank % 3) == 1
        ]

    def cost(cells, child):
        return cells[child.index(0)] > 0

    start = tuple(tile if tile in (0, *group) else -1 for tile in board.cells)
    path = search.uniform_cost(start, neighbours, lambda c: all(c[t - 1] == t for t in group), cost)
    return sum(map(cost, path, path[1:]))


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("tile_neighbours", neighbours_by_index),
        ("is_solvable", solvable_by_snaking),
        ("manhattan", manhattan_by_tile),
        ("depth_limited", limited_by_recursion),
        ("meet_in_middle", meeting_by_queues(whole_depths=True)),
        ("astar", astar_with_a_closed_set),
        ("next_bound", bound_by_a_stack),
        ("pattern_distance", distance_by_masking),
    ],
)
def test_another_right_answer_passes(name, function):
    assert_passes(function, name)


def test_meeting_a_state_at_a_time_is_caught():
    assert_draws(meeting_by_queues(whole_depths=False), "meet_in_middle", "first meeting")


def test_tiles_that_pass_through_each_other_are_caught():
    def steps(board, group):
        places = [(board.cells.index(tile), tile - 1) for tile in group]
        return sum(abs(a // 3 - b // 3) + abs(a % 3 - b % 3) for a, b in places)

    assert_draws(steps, "pattern_distance", "block each other")
