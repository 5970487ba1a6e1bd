from collections import deque

import networkx as nx
import pytest

from puzzlekit import check
from puzzlekit.course.check.catalogue import find_exercise
from puzzlekit.course.check.hints import solution_source
from tests.course.answers import Proof, assert_fails, assert_passes, by_hand, solution_with, written
from tests.course.referees import finds_a_shortest_path, random_graphs


def recursive_path(state, parents):
    if parents[state] is None:
        return [state]
    return recursive_path(parents[state], parents) + [state]


def path_by_inserting(state, parents):
    path = deque([state])
    while parents[path[0]] is not None:
        path.appendleft(parents[path[0]])
    return path


def trees(random):
    for size in range(1, 60):
        names, paths = random.sample(range(size), size), {}
        for name in names:
            paths[name] = [*paths.get(random.choice(list(paths) or [None]), []), name]
        parents = {name: ([None, *paths[name]])[-2] for name in names}
        yield from ((name, parents, paths[name]) for name in names[-4:])


def queue_of_paths(start, neighbours, is_goal):
    frontier, done = deque([[start]]), set()
    while frontier:
        path = frontier.popleft()
        if is_goal(path[-1]):
            return tuple(path)
        if path[-1] in done:
            continue
        done.add(path[-1])
        for child in reversed(neighbours(path[-1])):
            frontier.append([*path, child])
    return None


def bfs_by_layers(first, successors, done):
    if done(first):
        return [first]
    paths, layer = {first: [first]}, [first]
    while len(layer) > 0:
        fresh = {c: paths[s] + [c] for s in layer for c in successors(s) if c not in paths}
        for state, path in fresh.items():
            if done(state):
                return path
        paths |= fresh
        layer = list(fresh)
    return None


def count_by_a_stack(start, neighbours):
    stack, seen = [start], {start}
    while stack:
        for child in neighbours(stack.pop()):
            if child not in seen:
                seen.add(child)
                stack.append(child)
    return len(seen)


def count_by_recursion(start, neighbours):
    seen = set()

    def visit(state):
        if state in seen:
            return 0
        seen.add(state)
        return 1 + sum(map(visit, neighbours(state)))

    return visit(start)


def counts_the_component(function, edges, goals):
    size = len(nx.node_connected_component(nx.Graph(edges.data), (0,)))
    return function((0,), lambda node: list(edges[node])) == size


def order_by_networkx():
    graph = nx.Graph(map(tuple, ["SB", "SD", "AD", "AG", "BE", "BF", "CE", "CG", "DF"]))
    return ["S", *(child for _, child in nx.bfs_edges(graph, "S", sort_neighbors=sorted))]


PROOFS = [
    Proof(
        "count_reachable",
        [count_by_a_stack, count_by_recursion],
        lambda random: random_graphs(random, 300),
        counts_the_component,
    ),
    by_hand("bfs_order", order_by_networkx),
    Proof(
        "path_to",
        [recursive_path, path_by_inserting],
        trees,
        lambda function, state, parents, path: list(function(state, parents)) == path,
    ),
    Proof(
        "bfs",
        [queue_of_paths, bfs_by_layers],
        lambda random: random_graphs(random, 500),
        finds_a_shortest_path,
    ),
]

PATH = "return path[::-1]"
MOVES = "p = path[::-1]; return [m for a, b in zip(p, p[1:]) for m in a.moves() if a.after(m) == b]"


@pytest.mark.parametrize(
    ("change", "seen"),
    [
        ((PATH, "return path.reverse()"), "It had reached a goal"),
        ((PATH, "return len(path) - 1"), "list of states, not a value of type int"),
        ((PATH, "return reversed(path)"), "`list(...)` collects them"),
        ((PATH, "return path"), "ends with the start"),
        ((PATH, "return path[::-1][1:] or [start]"), "does not begin with the start"),
        ((PATH, MOVES), "These are moves"),
        ((PATH, "return list(enumerate(path[::-1]))"), "which is of type tuple"),
        (("frontier.append(child)", "pass"), "a neighbour of the start"),
        (("neighbours(state)", "neighbours(start)"), "neighbours of any state but the start"),
        (("is_goal(state)", "is_goal(start)"), "about any state but the start"),
        (("if is_goal(state)", "if state != start and is_goal(state)"), "The start is a goal"),
        (("popleft()", "pop()"), "the newest state in the frontier"),
        (("return None", "return []"), "the answer is None"),
        (
            ("                frontier.append", "            frontier.append"),
            "line 14: for child in",
        ),
    ],
)
def test_bfs_is_told_what_its_calls_show_and_no_more(change, seen):
    assert_fails(solution_with("bfs", change), "bfs", seen)


def marks_when_popped(start, neighbours, is_goal):
    frontier, parents, done = deque([start]), {start: None}, set()
    while frontier:
        state = frontier.popleft()
        if is_goal(state):
            return recursive_path(state, parents)
        if state not in done:
            done.add(state)
            for child in neighbours(state):
                if child not in done:
                    parents[child] = state
                    frontier.append(child)
    return None


def marks_when_popped_and_never_skips(start, neighbours, is_goal):
    frontier, came_from, seen = [start], {start: None}, set()
    while frontier:
        state = frontier.pop(0)
        seen.add(state)
        if is_goal(state):
            return recursive_path(state, came_from)
        for child in neighbours(state):
            if child not in seen:
                came_from[child] = state
                frontier.append(child)
    return None


@pytest.mark.parametrize("answer", [marks_when_popped, marks_when_popped_and_never_skips])
def test_a_parent_that_is_set_again_fails_on_a_triangle(answer):
    verdict = assert_fails(answer, "bfs", "takes 2 moves", "gets a new parent")
    assert sorted(map(len, verdict.board.edges.values())) == [2, 2, 2]
    assert "<img" in verdict._repr_html_()


def test_a_failure_opens_in_watch_at_the_step_that_goes_wrong():
    verdict = check(marks_when_popped, "bfs")
    assert 'check(marks_when_popped, "bfs").watch()' in verdict.message
    watcher = verdict.watch()
    assert watcher.trace[watcher.step].state == watcher.result.path[1]  # the detour
    assert "This path takes 2 moves, and the shortest takes 1" in watcher._lines[2].value
    watcher.close()


def test_an_unwritten_helper_is_named():
    source = solution_source(find_exercise("bfs")).replace(PATH, "return path_to(state, parents)")
    function = written(f"def path_to(state, parents):\n    ...\n{source}", "bfs")
    assert_fails(function, "bfs", "None came back", "`path_to`, which has no code yet")


def test_waste_that_no_rule_forbids_passes_with_a_remark():
    source = solution_with(
        "bfs", ("if is_goal(state):", "if neighbours(state) is None or is_goal(state):")
    )
    assert "more work than it must" in assert_passes(source, "bfs").message
    assert not assert_passes(solution_with("bfs"), "bfs").notes


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (("path[::-1]", "path"), "reversed"),
        (("while state is not None", "while state"), "counts as false"),
        (("path[::-1]", "path[:0:-1]"), "the state itself"),
        (("path[::-1]", "path.reverse()"), ""),
    ],
)
def test_path_to(change, named):
    assert_fails(solution_with("path_to", change), "path_to", named=named)


@pytest.mark.parametrize(
    "answer",
    ["S B D E F A C G", "s, b, d, e, f, a, c, g", list("SBDEFACG"), "S(0) B(1) D(1) E F A C G"],
)
def test_a_trace_may_be_typed_in_any_way(answer):
    assert_passes(lambda: answer, "bfs_order")


@pytest.mark.parametrize(
    ("answer", "seen"),
    [
        ("S B D A", "S B D. The next name is not A"),
        ("S B D E F A C", "not finished"),
        ("S B D E F A C G G", "should end there"),
        ("B D", "The first name is not B"),
        (8, "Give the names"),
    ],
)
def test_a_wrong_trace_is_told_how_much_is_right(answer, seen):
    assert_fails(lambda: answer, "bfs_order", seen)


def test_a_path_that_leaves_a_goal_is_told_that_the_start_is_one():
    def tests_only_children(start, neighbours, is_goal):
        paths = [[start]]
        for path in paths:
            for child in neighbours(path[-1]):
                if is_goal(child):
                    return [*path, child]
                paths.append([*path, child])
        return None

    assert_fails(tests_only_children, "bfs", "The start is already a goal")


def test_a_count_is_tried_on_longer_names_and_is_shown_no_goal():
    def seen_letters(start, neighbours):
        queue, seen = [start], set(start)
        for state in queue:
            queue += set(neighbours(state)) - seen
            seen.update(queue)
        return len(seen)

    verdict = assert_fails(seen_letters, "count_reachable")
    assert "from hall" in verdict.message and "goal" not in verdict.message
    assert "<img" in verdict._repr_html_()


OWN_PARENT = "{start: None}", "{start: start}"
ALWAYS_A_PARENT = (
    ("                parents[child] = state\n", ""),
    ("frontier.append(child)", "frontier.append(child)\n            parents[child] = state"),
)


@pytest.mark.parametrize("changes", [[OWN_PARENT], ALWAYS_A_PARENT])
@pytest.mark.parametrize("by_recursion", [False, True])
def test_a_circle_of_parents_is_named_and_not_the_line_that_follows_it(changes, by_recursion):
    answer = solution_with("bfs", *changes, ("path = []", "return path_to(state, parents)"))
    answer.__globals__["path_to"] = recursive_path if by_recursion else solution_with("path_to")
    verdict = assert_fails(answer, "bfs", "did not end", "`parents` goes round in a circle")
    assert "path_to" not in verdict.message


def test_a_start_that_is_its_own_parent_passes_if_the_path_stops_there():
    changes = ("state is not None", "state != start"), ("path[::-1]", "[start, *path[::-1]]")
    assert not assert_passes(solution_with("bfs", OWN_PARENT, *changes), "bfs").notes


def test_a_search_must_reach_as_far_as_the_classic_board():
    answer = solution_with("bfs", ("while frontier", "while frontier and len(parents) < 25_000"))
    assert_fails(answer, "bfs", "None came back")

    def stops_at_110_moves(start, neighbours, is_goal):
        path = solution_with("bfs")(start, neighbours, is_goal)
        return path if path and len(path) <= 111 else None

    assert_fails(stops_at_110_moves, "bfs", "None came back")


def test_a_slow_search_still_passes_the_largest_case():
    answer = solution_with("bfs", ("not in parents", "not in [*parents, *parents]"))
    assert "slow on a large puzzle" in assert_passes(answer, "bfs").message
