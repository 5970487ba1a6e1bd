from itertools import product

import networkx as nx
import pytest

from puzzlekit import check, snake
from puzzlekit.course.check.catalogue import find_exercise
from tests.course.answers import Proof, assert_fails, assert_passes, by_hand, equals, solution_with
from tests.course.referees import beside, is_path, random_snakes

ONE_ROW = "*H", ">H.*", "*.>H"


def open_cells(grid, cell):
    return [(r, c) for r, c in beside(cell, len(grid), len(grid[0])) if grid[r][c] != 1]


def food_by_recursion(grid, head):
    painted = [row[:] for row in grid]

    def visit(cell):
        if painted[cell[0]][cell[1]] == -1:
            return [cell]
        painted[cell[0]][cell[1]] = 1
        for way in open_cells(painted, cell):
            if painted[way[0]][way[1]] != 1 and (rest := visit(way)):
                return [cell, *rest]
        return None

    return visit(head)


def food_by_painting_late(grid, head):
    grid = [list(row) for row in grid]
    path = [head]
    while len(path) > 0:
        row, col = path[-1]
        if grid[row][col] == -1:
            return path
        grid[row][col] = 1
        ways = open_cells(grid, (row, col))
        if ways:
            path.append(ways[-1])
        else:
            path.pop()
    return None


def grids_with_food(random):
    for game in [*random_snakes(random, 400), *map(snake.parse, ONE_ROW)]:
        room = nx.grid_2d_graph(game.rows, game.cols)
        room.remove_nodes_from(game.body[1:])
        yield game, nx.has_path(room, game.head, game.food)


def feeds(function, game, possible):
    grid = game.grid().tolist()
    path = function(game.grid().tolist(), game.head)
    if not possible:
        return path is None
    return is_path(path, game.head, lambda cell: open_cells(grid, cell), game.food.__eq__) and len(
        set(path)
    ) == len(path)


def paths_by_a_stack(rows, cols):
    stack, count = [[(0, 0)]], 0
    near = {cell: beside(cell, rows, cols) for cell in product(range(rows), range(cols))}
    while stack:
        path = stack.pop()
        if path[-1] == (rows - 1, cols - 1):
            count += 1
        else:
            stack += [[*path, cell] for cell in near[path[-1]] if cell not in path]
    return count


def paths_through_free_cells(rows, cols):
    def paths(row, col, free):
        if (row, col) not in free:
            return 0
        if row == 0 and col == 0:
            return 1
        left = free - {(row, col)}
        return (
            paths(row - 1, col, left)
            + paths(row + 1, col, left)
            + paths(row, col - 1, left)
            + paths(row, col + 1, left)
        )

    return paths(rows - 1, cols - 1, set(product(range(rows), range(cols))))


def sizes_with_counts(random):
    for rows, cols in list(product(range(1, 5), repeat=2))[1:] + [(2, 8), (8, 2), (3, 5), (5, 3)]:
        paths = nx.all_simple_paths(nx.grid_2d_graph(rows, cols), (0, 0), (rows - 1, cols - 1))
        yield rows, cols, len(list(paths))


def wrapping_by_steps(grid, cell):
    steps = (0, 1), (1, 0), (0, -1), (-1, 0)
    around = {((cell[0] + a) % len(grid), (cell[1] + b) % len(grid[0])) for a, b in steps}
    return {(r, c) for r, c in around if grid[r][c] < 1}


def wrapping_by_cases(grid, cell):
    (row, col), bottom, right = cell, len(grid) - 1, len(grid[0]) - 1
    rows = [row - 1 if row else bottom, 0 if row == bottom else row + 1]
    cols = [col - 1 if col else right, 0 if col == right else col + 1]
    around = [(r, col) for r in rows] + [(row, c) for c in cols]
    return [(r, c) for r, c in around if grid[r][c] in (0, -1)]


def joined_grids(random):
    for _ in range(300):
        rows, cols = random.randint(3, 6), random.randint(3, 6)
        grid = [random.choices([0, 1, -1], k=cols) for _ in range(rows)]
        yield grid, (random.randrange(rows), random.randrange(cols))


def on_a_torus(grid, cell):
    torus = nx.grid_2d_graph(len(grid), len(grid[0]), periodic=True)
    return sorted((r, c) for r, c in torus[cell] if grid[r][c] != 1)


def pencil_order():
    graph = nx.Graph(map(tuple, ["SA", "SB", "SE", "AC", "AD", "BC", "DF", "EG"]))
    return list(nx.dfs_preorder_nodes(graph, "S", sort_neighbors=sorted))


PROOFS = [
    by_hand("backtracking_order", pencil_order),
    Proof(
        "wrapping_neighbours",
        [wrapping_by_steps, wrapping_by_cases],
        joined_grids,
        equals(on_a_torus, sorted),
    ),
    Proof("find_food", [food_by_recursion, food_by_painting_late], grids_with_food, feeds),
    Proof(
        "count_paths",
        [paths_by_a_stack, paths_through_free_cells],
        sizes_with_counts,
        lambda function, rows, cols, count: function(rows, cols) == count,
    ),
]


def test_the_count_of_paths_is_the_published_one():
    """OEIS A007764."""
    assert [solution_with("count_paths")(n, n) for n in range(1, 6)] == [1, 2, 12, 184, 8512]


@pytest.mark.parametrize(
    ("name", "changes", "seen", "named"),
    [
        ("find_food", [("!= 1", "== 0")], "None came back", "no path on any grid"),
        ("find_food", [("path.pop()", "break")], "None came back", "first dead end"),
        ("find_food", [("grid = [list(row) for row in grid]", "pass")], "changes the `grid`", ""),
        ("count_paths", [("used.remove(cell)", "pass")], "", "Remove the mark"),
        ("count_paths", [("(row - 1, col), ", ""), ("(row, col - 1), ", "")], "", "shortest paths"),
    ],
)
def test_a_planted_mistake(name, changes, seen, named):
    assert_fails(solution_with(name, *changes), name, seen, named)


@pytest.mark.parametrize("name", ["wrapping_neighbours", "find_food"])
def test_the_code_to_be_mended_is_really_wrong(name):
    starter = find_exercise(name).starter
    assert check(lambda grid, cell: starter(grid, cell), name).status == "failed"


def test_a_call_of_a_search_with_a_seen_set_breaks_the_printed_rule():
    def depth_first(start, neighbours, is_goal):
        path, seen = [start], {start}
        while path and not is_goal(path[-1]):
            fresh = [cell for cell in neighbours(path[-1]) if cell not in seen][:1]
            seen.update(fresh)
            path = path + fresh if fresh else path[:-1]
        return path or None

    def find_food(grid, head):
        return depth_first(head, lambda c: open_cells(grid, c), lambda c: grid[c[0]][c[1]] == -1)

    assert "`seen`" in assert_fails(find_food, "find_food", "answers are right").headline


def test_the_trace_is_judged_as_in_other_lessons():
    assert_passes(lambda: "s a c b d f e g", "backtracking_order")
    assert_fails(lambda: "S A C D", "backtracking_order", "Right so far: S A C.")


def test_a_failing_grid_is_shrunk():
    gives_up = solution_with("find_food", ("path.pop()", "break"))
    board = assert_fails(gives_up, "find_food", named="first dead end").board
    assert board.rows * board.cols <= 6
    no_food = solution_with("wrapping_neighbours", ("!= 1", "== 0"))
    tried = dict(assert_fails(no_food, "wrapping_neighbours").details)["Tried"]
    assert tried.partition("]]")[0].count("1") == 1
