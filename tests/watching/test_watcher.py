import gc

import pytest

from puzzlekit import klotski, search, spider, tiles, watch
from puzzlekit.draw import Text, text_width
from puzzlekit.watching import record
from tests.watching import learners
from tests.watching.learners import doors, is_g
from tests.watching.scenes import words

TILES = tiles.parse("4 1 3/7 2 6/5 8 0")


def test_the_results_are_those_of_an_unwatched_run():
    algorithms = [search.bfs, search.dfs]
    board = klotski.parse("AABC/AAB./D.E.")
    watcher = watch(algorithms, board)
    for result, algorithm in zip(watcher.results, algorithms, strict=True):
        plain = search.run(algorithm, board)
        assert (result.name, result.path) == (plain.name, plain.path)
        assert (result.expanded, result.generated) == (plain.expanded, plain.generated)
    assert watcher.result is watcher.results[0]
    watcher.step = 10**9
    assert watcher.step == max(result.expanded for result in watcher.results)
    assert gc.isenabled()


def test_a_step_shows_children_variables_and_at_the_end_the_path():
    made = record(learners.with_parents, "S", doors, is_g)
    said = words(made.scene(1))
    assert (said.count("new"), said.count("seen before")) == (2, 1)
    assert said[said.index("todo:") + 1 :][:2] == ["3 states, next first", "B"]
    assert said[said.index("parents:") + 1].startswith("S, A←S, B←S")
    assert words(made.scene(6))[-11:] == ["The path: 4 moves", *"S0A1C2E3G4"]


def test_the_jump_goes_to_each_new_depth_and_then_to_the_end():
    made = record(search.bfs, "S", doors, is_g)
    assert [made.jump_from(step) for step in range(7)] == [1, 3, 3, 5, 5, 6, 6]


def test_show_draws_a_plain_value_as_a_board():
    def neighbours(cells):
        return [child.cells for child in search.children(as_board(cells))]

    def as_board(cells):
        return tiles.parse([cells[0:3], cells[3:6], cells[6:9]])

    plain = record(
        search.bfs, TILES.cells, neighbours, tiles.solved(3, 3).cells.__eq__, show=as_board
    )
    assert plain.scene(7) == record(search.bfs, TILES).scene(7)


def test_a_failure_opens_at_the_last_step_with_its_message_as_text():
    def broken(start, neighbours, is_goal):
        neighbours(neighbours(start)[0])
        raise ValueError("<b>no</b>")

    watcher = watch(broken, "S", doors, is_g)
    assert watcher.step == 1
    assert "&lt;b&gt;no" in watcher._lines[2].value


def test_the_poster_is_a_later_step_and_leaves_the_slider_alone(monkeypatch):
    shown = []
    monkeypatch.setattr("puzzlekit.widgets.live.poster", lambda *given: shown.append(given) or {})
    watcher = watch(search.bfs, "S", doors, is_g)
    watcher._ipython_display_()
    ((scene, alternative, _),) = shown
    assert "depth 3" in words(scene)
    assert "Solved in 4 moves" in alternative
    assert watcher.step == 0


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("start", [klotski.classic(), TILES, spider.deal(1, seed=1)], ids=type)
def test_no_words_run_off_the_picture_or_into_each_other(start, count):
    algorithms = [search.iterative_deepening, search.uniform_cost, search.dfs][:count]
    made = record(algorithms, start, max_states=120)
    for step in (0, 7, 39, 60, made.last):
        scene, boxes = made.scene(step), []
        for text in (shape for shape in scene.shapes if isinstance(shape, Text) and shape.text):
            width = text_width(text.text, text.size, text.bold, text.mono)
            left = text.x - width * {"left": 0, "center": 0.5, "right": 1}[text.align]
            assert left >= 0 and left + width <= scene.width, text
            for other, a, b in boxes:
                level = abs(other.y - text.y) < (other.size + text.size) * 0.4
                assert not (level and a < left + width and left < b), (text, other)
            boxes.append((text, left, left + width))
