"""A whole state graph by numbers, so that each state is stored only once."""

from typing import Any

from puzzlekit.search.problem import Neighbours


def numbered_graph(
    start: Any, neighbours: Neighbours[Any], max_states: int
) -> tuple[list[Any], list[list[int]]] | None:
    """The states in breadth-first order, and the numbers of each one's children.

    None if more than `max_states` can be reached.
    """
    states, numbers, children = [start], {start: 0}, list[list[int]]()
    for state in states:  # the list grows as we go, which makes it a queue
        children.append([])
        for child in neighbours(state):
            if child not in numbers:
                numbers[child] = len(states)
                states.append(child)
            children[-1].append(numbers[child])
        if len(states) > max_states:
            return None
    return states, children
