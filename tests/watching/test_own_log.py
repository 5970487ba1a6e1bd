"""`watch` against what each search writes down itself: state, depth, parent and frontier.

Each search calls `note` once for each expansion, with its frontier once the children have
joined: in leaving order, where it takes from one end or from a heap.
The log is a global, which `watch` cannot see.
"""

import heapq
import itertools
import queue
import random
from collections import deque
from dataclasses import dataclass, field

import pytest

from puzzlekit import graphs
from puzzlekit.watching import record

LOG = []
ANY_ORDER = frozenset


def note(state, depth, parent, frontier=None):
    LOG.append((state, depth, parent, frontier))


def back(state, parents):
    return [] if state is None else [*back(parents[state], parents), state]


def before_last(path):
    return path[-2] if len(path) > 1 else None


def queue_of_paths(start, neighbours, is_goal):
    todo, seen, order = deque([[start]]), {start}, []
    while todo:
        path = todo.popleft()
        if is_goal(path[-1]):
            return path
        order.append(path[-1])  # a log, which looks like a path
        for child in neighbours(path[-1]):
            if child not in seen:
                seen.add(child)
                todo.append([*path, child])
        note(path[-1], len(path) - 1, before_last(path), [p[-1] for p in todo])
    return None


def marks_on_the_way_out(start, neighbours, is_goal):
    todo, done = [(start, None, 0)], {}
    while todo:
        state, parent, depth = todo.pop(0)
        if state in done:
            continue
        done[state] = parent
        if is_goal(state):
            return back(state, done)
        todo = todo + [(child, state, depth + 1) for child in neighbours(state)]
        note(state, depth, parent, [entry[0] for entry in todo])
    return None


def no_seen_set(start, neighbours, is_goal):
    todo = queue.Queue()
    todo.put((start, 0, None))
    while not todo.empty() and len(LOG) < 40:
        state, depth, parent = todo.get()
        for child in neighbours(state):
            todo.put((child, depth + 1, state))
        note(state, depth, parent, [entry[0] for entry in todo.queue])


def stack_of_paths(start, neighbours, is_goal):
    stack, seen = [(start,)], set()
    while stack:
        path = stack.pop()
        if path[-1] in seen:
            continue
        seen.add(path[-1])
        if is_goal(path[-1]):
            return list(path)
        stack.extend((*path, child) for child in neighbours(path[-1]) if child not in seen)
        note(path[-1], len(path) - 1, before_last(path), [p[-1] for p in reversed(stack)])
    return None


def by_layers(start, neighbours, is_goal):
    layer, parents, depth = [start], {start: None}, 0
    while layer:
        following = []
        for place, state in enumerate(layer):
            if is_goal(state):
                return back(state, parents)
            for child in neighbours(state):
                if child not in parents:
                    parents[child] = state
                    following.append(child)
            note(state, depth, parents[state], layer[place + 1 :] + following)
        layer, depth = following, depth + 1
    return None


def backtracking(start, neighbours, is_goal):
    path, seen, noted = [start], {start}, set()
    while path:
        if is_goal(path[-1]):
            return path
        if path[-1] not in noted:
            noted.add(path[-1])
            note(path[-1], len(path) - 1, before_last(path))
        for child in neighbours(path[-1]):
            if child not in seen:
                seen.add(child)
                path.append(child)
                break
        else:
            path.pop()
    return None


def recursion(start, neighbours, is_goal):
    seen = set()

    def visit(state, depth, parent):
        seen.add(state)
        if is_goal(state):
            return [state]
        note(state, depth, parent)
        if not neighbours(state):
            return None
        for child in reversed(neighbours(state)):
            if child not in seen and (rest := visit(child, depth + 1, state)):
                return [state, *rest]
        return None

    return visit(start, 0, None)


def restarts_by_recursion(start, neighbours, is_goal):
    def within(state, limit, depth, previous):
        if is_goal(state):
            return True
        if not limit:
            return False
        note(state, depth, previous)
        return any(within(c, limit - 1, depth + 1, state) for c in neighbours(state))

    return next((limit for limit in range(5) if within(start, limit, 0, None)), None)


def restarts_with_a_stack(start, neighbours, is_goal):
    for limit in range(1, 5):
        stack = [(start, 0, None)]
        while stack:
            state, depth, parent = stack.pop()
            if is_goal(state):
                return depth
            if depth < limit:
                for child in neighbours(state):
                    stack.append((child, depth + 1, state))
                note(state, depth, parent, [entry[0] for entry in reversed(stack)])
    return None


def random_walk(start, neighbours, is_goal):
    chance, walk = random.Random(1), [start]
    for _ in range(25):
        note(walk[-1], len(walk) - 1, before_last(walk))
        options = neighbours(walk[-1])
        if not options:
            break
        walk.append(chance.choice(options))


def two_ends(start, neighbours, is_goal, goal):
    near, far = deque([start]), deque([goal])
    mine, theirs = {start: None}, {goal: None}
    while near and far:
        state = near.popleft()
        has_met = False
        for child in neighbours(state):
            has_met = has_met or child in theirs
            if child not in mine:
                mine[child] = state
                near.append(child)
        note(state, len(back(state, mine)) - 1, mine[state], ANY_ORDER([*near, *far]))
        if has_met:
            return True
        near, far, mine, theirs = far, near, theirs, mine
    return False


def reopening(start, neighbours, is_goal, cost, heuristic):
    ticket = itertools.count()
    heap, best = [(heuristic(start), next(ticket), 0, [start])], {start: 0}
    while heap:
        _, _, g, path = heapq.heappop(heap)
        state = path[-1]
        if g > best[state]:
            continue
        if is_goal(state):
            return path
        for child in neighbours(state):
            total = g + cost(state, child)
            if total < best.get(child, 1e9):
                best[child] = total
                heapq.heappush(
                    heap, (total + heuristic(child), next(ticket), total, path + [child])
                )
        note(state, len(path) - 1, before_last(path), [e[-1][-1] for e in sorted(heap)])
    return None


def picks_from_a_set(start, neighbours, is_goal, cost):
    waiting, distance, parents = {start}, {start: 0}, {start: None}
    while waiting:
        state = min(waiting, key=distance.get)
        waiting.remove(state)
        if is_goal(state):
            return back(state, parents)
        for child in neighbours(state):
            if distance[state] + cost(state, child) < distance.get(child, 1e9):
                distance[child], parents[child] = distance[state] + cost(state, child), state
                waiting.add(child)
        note(state, len(back(state, parents)) - 1, parents[state], ANY_ORDER(waiting))
    return None


@dataclass(order=True)
class Node:
    g: float
    state: object = field(compare=False)
    parent: object = field(compare=False, default=None)

    def path(self):
        return [*(self.parent.path() if self.parent else []), self.state]


class Problem:
    def __init__(self, neighbours, cost):
        self.neighbours, self.cost = neighbours, cost

    def expand(self, node):
        for child in self.neighbours(node.state):
            yield Node(node.g + self.cost(node.state, child), child, node)


class PriorityQueue:
    def __init__(self):
        self.heap = []

    def add(self, node):
        heapq.heappush(self.heap, (node.g, node))

    def pop(self):
        return heapq.heappop(self.heap)[1]


class Solver:
    """Its frontier is an attribute, and another object's method calls `neighbours`."""

    def solve(self, start, neighbours, is_goal, cost):
        problem, self.open = Problem(neighbours, cost), PriorityQueue()
        self.open.add(Node(0, start))
        reached = {start: 0}
        while self.open.heap:
            node = self.open.pop()
            if is_goal(node.state):
                return node.path()
            for child in problem.expand(node):
                if child.g < reached.get(child.state, 1e9):
                    reached[child.state] = child.g
                    self.open.add(child)
            path = node.path()
            waiting = [entry.state for _, entry in sorted(self.open.heap)]
            note(node.state, len(path) - 1, before_last(path), waiting)
        return None


def replaces_entries(start, neighbours, is_goal, cost):
    nodes, done = [Node(0, start)], set()
    while nodes:
        nodes.sort()
        node = nodes.pop(0)
        if is_goal(node.state):
            return node.path()
        done.add(node.state)
        for state in neighbours(node.state):
            child = Node(node.g + cost(node.state, state), state, node)
            rival = next((other for other in nodes if other.state == state), None)
            if state not in done and (rival is None or child.g < rival.g):
                if rival:
                    nodes.remove(rival)
                nodes.append(child)
        line = node.path()
        note(node.state, len(line) - 1, before_last(line), [n.state for n in nodes])  # as stored
    return None


SEARCHES = [
    queue_of_paths,
    marks_on_the_way_out,
    no_seen_set,
    stack_of_paths,
    by_layers,
    backtracking,
    recursion,
    restarts_by_recursion,
    restarts_with_a_stack,
    random_walk,
    two_ends,
    reopening,
    picks_from_a_set,
    Solver().solve,
    replaces_entries,
]


def puzzle(kind, seed):
    """A random connected graph, with no two equal costs, whose states are of the given kind."""
    chance, count = random.Random(seed), 12
    pairs = {(chance.randrange(max(0, n - 3), n), n) for n in range(1, count)}
    pairs |= {(n, n + chance.randint(1, 4)) for n in chance.sample(range(count - 4), 6)}
    edges = [(a, b, chance.uniform(1, 9)) for a, b in sorted(pairs)]
    place = graphs.parse(edges, 0, count - 1)
    make = {
        "places": lambda n: type(place)(str(n), place.graph),
        "letters": lambda n: "SABCDEFHIJKG"[n],  # one object each, however often it is generated
        "numbers": lambda n: n + 100,
        "cells": lambda n: (n // 4, n % 4),
    }[kind]
    number = {make(n): n for n in range(count)}
    costs = {n: {int(m): c for m, c in place.graph.edges[str(n)].items()} for n in range(count)}
    guesses = [chance.uniform(0, 12) for _ in range(count)]  # not consistent, so A* reopens
    return (
        (make(0), lambda s: [make(m) for m in costs[number[s]]], lambda s: number[s] == count - 1),
        {
            "cost": lambda a, b: costs[number[a]][number[b]],
            "heuristic": lambda s: guesses[number[s]],
            "goal": make(count - 1),
        },
    )


@pytest.mark.parametrize("kind", ["places", "letters", "numbers", "cells"])
@pytest.mark.parametrize("search", SEARCHES, ids=lambda search: search.__name__)
def test_each_row_is_what_the_function_noted(search, kind):
    for seed in range(4):
        problem, options = puzzle(kind, seed)
        wanted = search.__code__.co_varnames[: search.__code__.co_argcount]
        LOG.clear()
        timeline = record(search, *problem, **{k: v for k, v in options.items() if k in wanted})
        assert not timeline.faults()
        rows = [
            (row.state, row.depth, row.parent, row.frontier and type(own[3] or [])(row.frontier))
            for row, own in zip(timeline.trace(0), LOG, strict=True)
        ]
        assert rows == [(*own[:3], own[3] if own[3] != ANY_ORDER() else []) for own in LOG], seed
        for step in (0, timeline.last // 2, timeline.last) if seed == 0 else ():
            timeline.scene(step), timeline.caption(step)
