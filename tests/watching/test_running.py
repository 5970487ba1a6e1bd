import _thread
import contextlib
import queue
import threading
import time
from functools import partial

import pytest

from puzzlekit import search
from puzzlekit.watching import record, running
from tests.watching import learners
from tests.watching.learners import doors, is_g
from tests.watching.scenes import words


def watched(algorithm, **options):
    """The timeline, once every step of it has been drawn."""
    made = record(algorithm, "S", doors, is_g, **options)
    for step in {*range(min(made.last, 50)), made.last}:
        made.scene(step), made.caption(step)
    return made


def test_an_error_keeps_the_run_and_names_the_line():
    def careless(start, neighbours, is_goal):
        first = neighbours(start)
        return neighbours(first[0])[7]

    made = watched(careless)
    assert made.last == 2
    assert "IndexError" in made.faults()
    assert "return neighbours(first[0])[7]" in made.faults()
    assert made.runs[0].ending.result.outcome == "gave up"


def test_runaway_recursion():
    def dizzy(start, neighbours, is_goal):
        return dizzy(neighbours(start)[0], neighbours, is_goal)

    made = watched(dizzy)
    assert "limit on recursion" in made.faults()
    assert made.runs[0].steps[-1].level == made.last > 100


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        (list("GECAS"), "does not begin with the start"),
        (list("SAEG"), "Step 2"),
        (list("SAC"), "not a goal"),
        ([None, "S", ["A"]], "does not begin with the start"),
        ([], "does not begin with the start"),
        ((list("SACEG"), 4), "Return the path alone"),
        (["right", "right"], "It begins with 'right'"),
        ("SACEG", "a list of states or None"),
    ],
)
def test_a_wrong_path_is_shown_with_what_is_wrong(answer, complaint):
    made = watched(lambda start, neighbours, is_goal: neighbours(start) and answer)
    assert complaint in made.faults()
    assert made.last == 1


def test_a_count_or_a_region_is_no_fault():
    def flood(start, neighbours, limit=1):
        return neighbours(start)[:limit]

    counting, filling = watched(learners.forgetful), watched(flood, limit=2)
    assert counting.caption(counting.last).startswith("It returned 4, after expanding")
    assert filling.caption(1).startswith("It returned 2 states")
    assert counting.faults() == filling.faults() == ""


def test_an_untouched_stub_is_met_calmly():
    made = watched(lambda start, neighbours, is_goal: None)
    assert "never called the neighbours" in made.caption(0)
    assert not made.faults()


def test_an_endless_search_stops_at_its_limit():
    made = record(learners.forgetful, "S", doors, lambda room: False, max_states=300)
    assert made.last == 300
    assert "limit of 300 states. It was in forgetful, line" in made.caption(300)
    assert "gave up, 300 expanded" in words(made.scene(300))


def test_a_search_that_swallows_the_limit_is_still_said_to_have_reached_it():
    def deaf(start, neighbours, is_goal):
        while True:
            with contextlib.suppress(Exception):
                neighbours(start)

    made = watched(deaf, max_states=20)
    assert "limit of 20 states" in made.caption(20)
    assert not made.faults()


def test_a_path_that_is_yielded_is_not_taken_for_no_path():
    def yielding(start, neighbours, is_goal):
        yield from learners.with_parents(start, neighbours, is_goal)

    assert watched(yielding).caption(6) == "It yielded 5 values, after expanding 6 states."


def test_a_search_that_goes_round_the_neighbours_it_was_given_is_told_so():
    made = watched(lambda start, neighbours, is_goal: search.bfs(start, doors, is_goal))
    assert "never called the neighbours" in made.caption(0)


def test_states_whose_copies_are_unequal():
    class Room:
        def __init__(self, name):
            self.name = name

    made = record(search.bfs, Room("S"), lambda r: map(Room, doors(r.name)), lambda r: is_g(r.name))
    assert "Copies of these states are not equal" in made.faults()


def test_a_loop_that_never_calls_neighbours_is_stopped(monkeypatch):
    monkeypatch.setattr(running, "STALL_SECONDS", 0.2)
    threads = []

    def spinning(start, neighbours, is_goal):
        threads.append(threading.current_thread())
        neighbours(start)
        while True:
            pass

    made = watched(spinning)
    assert "without calling neighbours" in made.faults()
    assert "in spinning, line" in made.faults()
    threads[0].join(30)
    assert not threads[0].is_alive()


def test_waiting_on_an_empty_queue_names_the_line(monkeypatch):
    monkeypatch.setattr(running, "STALL_SECONDS", 0.5)
    frontier = queue.Queue()
    made = watched(lambda start, neighbours, is_goal: frontier.get())
    assert "frontier.get()" in made.faults()


def test_an_interrupt_shows_the_run_so_far_and_stops_the_rest():
    def interrupted(start, neighbours, is_goal):
        neighbours(start)
        _thread.interrupt_main()
        while True:
            time.sleep(0.01)

    made = watched([interrupted, search.bfs], seconds=60)
    assert made.faults() == "interrupted was interrupted."
    assert [run.last for run in made.runs] == [1]


def test_a_state_that_cannot_be_hashed():
    with pytest.raises(TypeError, match="Use tuples in place of lists"):
        record(search.bfs, [1, 2], doors, is_g)
    assert "Use tuples" in record(search.bfs, (1, 2), lambda s: [list(s)], is_g).faults()


def test_an_option_goes_to_each_function_that_takes_it():
    guesses = []

    def guess(room):
        guesses.append(room)
        return 0

    own = partial(search.astar, heuristic=len)
    made = watched([search.bfs, own, search.astar], heuristic=guess)
    assert [run.name for run in made.runs] == ["bfs", "astar, len", "astar"]
    assert sorted(set(guesses)) == sorted(learners.ROOMS)
    assert [run.name for run in watched({"wide": search.bfs}).runs] == ["wide"]


@pytest.mark.parametrize(
    ("algorithm", "options", "complaint"),
    [
        (search.bfs, {"heuristc": len}, "no use for heuristc= in bfs"),
        (lambda start, neighbours, is_goal, limit: None, {}, "'limit'"),
        (lambda board: None, {}, "cannot be called with"),
        (None, {}, "the search function itself"),
        (list("SACEG"), {}, "the search function itself"),  # watch(bfs(start), start)
        ([search.bfs] * 4, {}, "1 to 3 searches"),
        (search.bfs, {"seconds": "ten"}, "seconds must be a number"),
    ],
)
def test_a_call_that_cannot_work_is_refused(algorithm, options, complaint):
    with pytest.raises((TypeError, ValueError), match=complaint):
        record(algorithm, "S", doors, is_g, **options)
