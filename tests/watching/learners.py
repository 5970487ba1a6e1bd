"""Searches as learners write them, and small puzzles whose answers can be worked out by hand."""

import heapq
import queue
from collections import deque
from dataclasses import dataclass

#   S - A - C - E - G
#   |   |
#   B - D
ROOMS = {"S": "AB", "A": "SCD", "B": "SD", "C": "AE", "D": "AB", "E": "CG", "G": "E"}


def doors(room):
    return list(ROOMS[room])


def is_g(room):
    return room == "G"


def back_from(state, parents):
    return [*back_from(parents[state], parents), state] if state is not None else []


def with_parents(start, neighbours, is_goal):
    todo, parents = deque([start]), {start: None}
    while todo:
        here = todo.popleft()
        if is_goal(here):
            return back_from(here, parents)
        for child in neighbours(here):
            if child not in parents:
                parents[child] = here
                todo.append(child)
    return None


def with_paths(start, neighbours, is_goal):
    todo, seen = [[start]], {start}
    while todo:
        path = todo.pop(0)
        if is_goal(path[-1]):
            return path
        fresh = [child for child in neighbours(path[-1]) if child not in seen]
        seen.update(fresh)
        todo += [[*path, child] for child in fresh]
    return None


def with_queue(start, neighbours, is_goal):
    todo, seen = queue.Queue(), {start}
    todo.put((start, [start]))
    while not todo.empty():
        state, path = todo.get()
        if is_goal(state):
            return path
        for child in neighbours(state):
            if child not in seen:
                seen.add(child)
                todo.put((child, [*path, child]))
    return None


def with_heap(start, neighbours, is_goal):
    todo, parents, ticket = [(0, 0, start)], {start: None}, 0
    while todo:
        cost, _, state = heapq.heappop(todo)
        if is_goal(state):
            return back_from(state, parents)
        for child in neighbours(state):
            if child not in parents:
                parents[child], ticket = state, ticket + 1
                heapq.heappush(todo, (cost + 1, ticket, child))
    return None


def with_helpers(start, neighbours, is_goal):
    todo, parents = deque([start]), {start: None}

    def fresh(state):
        yield from (child for one in [state] for child in neighbours(one) if child not in parents)

    while todo:
        state = todo.popleft()
        if is_goal(state):
            return back_from(state, parents)
        for child in fresh(state):
            parents[child] = state
            todo.append(child)
    return None


@dataclass
class Node:
    state: object
    path: list


class Searcher:
    def __call__(self, start, neighbours, is_goal):
        self.todo, self.seen = deque([Node(start, [start])]), {start}
        while self.todo:
            node = self.todo.popleft()
            if is_goal(node.state):
                return node.path
            self.expand(node, neighbours)
        return None

    def expand(self, node, neighbours):
        for child in neighbours(node.state):
            if child not in self.seen:
                self.seen.add(child)
                self.todo.append(Node(child, [*node.path, child]))


@dataclass(slots=True)
class Link:
    state: object
    parent: object

    def path(self):
        return [*(self.parent.path() if self.parent else []), self.state]


class Line:
    def __init__(self, first):
        self.items = [first]

    def pop(self):
        return self.items.pop(0)


def with_own_queue(start, neighbours, is_goal):
    todo, seen = Line(Link(start, None)), {start}
    while todo.items:
        link = todo.pop()
        if is_goal(link.state):
            return link.path()
        for child in neighbours(link.state):
            if child not in seen:
                seen.add(child)
                todo.items.append(Link(child, link))
    return None


BREADTH_FIRST = [
    with_parents,
    with_paths,
    with_queue,
    with_heap,
    with_helpers,
    with_own_queue,
    Searcher(),
]


def recursive(start, neighbours, is_goal):
    seen = set()

    def visit(state):
        seen.add(state)
        if is_goal(state):
            return [state]
        for child in sorted(neighbours(state), reverse=True):
            if child not in seen and (rest := visit(child)):
                return [state, *rest]
        return None

    return visit(start)


def recursive_generator(start, neighbours, is_goal):
    def paths(path):
        if is_goal(path[-1]):
            yield path
        else:
            for child in sorted(neighbours(path[-1]), reverse=True):
                if child not in seen:
                    seen.add(child)
                    yield from paths([*path, child])

    seen = {start}
    return next(paths([start]), None)


def forgetful(start, neighbours, is_goal):
    frontier = deque([(start, 0)])
    while frontier:
        state, moves = frontier.popleft()
        if is_goal(state):
            return moves
        frontier.extend((child, moves + 1) for child in neighbours(state))
    return None


# Russell and Norvig's two-ply tree: worth 3, and alpha-beta skips the 4 and the 6.
TREE = ((3, 12, 8), (2, 4, 6), (14, 5, 2))


def branches(tree):
    return tree if isinstance(tree, tuple) else ()


def leaf(number):
    return number


def max_and_min(start, neighbours, value):
    def highest(state, alpha, beta):
        if isinstance(state, int):
            return value(state)
        for child in neighbours(state):
            alpha = max(alpha, lowest(child, alpha, beta))
            if alpha >= beta:
                break
        return alpha

    def lowest(state, alpha, beta):
        worst = 99
        for child in neighbours(state):
            worst = min(worst, highest(child, alpha, min(beta, worst)))
            if worst <= alpha:
                break
        return worst

    return highest(start, -99, 99)


def one_liner(start, neighbours, value):
    if not (options := neighbours(start)):
        return value(start), None
    return max(((-one_liner(c, neighbours, value)[0], c) for c in options), key=lambda p: p[0])


def peeking(start, neighbours, value, alpha=-99, beta=99):
    """Asks about every child before it searches any, as move ordering does."""

    def promise(child):
        return 0

    def is_leaf(child):
        return isinstance(child, int)

    if is_leaf(start):
        return value(start), None
    best = -99, None
    for child in sorted(neighbours(start), key=promise):
        is_leaf(child)
        score = -peeking(child, neighbours, value, -beta, -max(alpha, best[0]))[0]
        if score > best[0]:
            best = score, child
        if score >= beta:
            break
    return best
