"""34 model-written graph searches in different students' styles: 26 RIGHT and 8 WRONG.

Just before each neighbours(state), a dict joins LOG (clear it between runs): "state", "g" (None
if no cost is held), "parent" (None at the start, UNKNOWN if not held). Once the children have
joined, its "after" holds "costs" [(state, cost)], "parents" [(child, parent)] and "frontier"
[(state, priority or None)] in stored order, or None. Recursive styles have no "after".
RIGHT means true to its algorithm: not all are optimal, and beam and hill climbing may fail.
"""

# ruff: noqa: RET503
# Most of these fall off the end when there is no path, as students' searches do.

import heapq
import itertools
import queue
from collections import deque, namedtuple
from dataclasses import dataclass, field
from math import inf

LOG = []
UNKNOWN = object()


def log(state, g=None, parent=UNKNOWN):
    LOG.append({"state": state, "g": g, "parent": parent})


def joined(costs=(), parents=(), frontier=None):
    LOG[-1]["after"] = {
        "costs": [(s, c) for s, c in costs if c != inf],
        "parents": [(s, p) for s, p in parents if p is not None],
        "frontier": None if frontier is None else list(frontier),
    }


def _prev(path):
    return path[-2] if len(path) > 1 else None


def _links(paths):
    return [(p[-1], _prev(p)) for p in paths]


def _plain(states):
    return [(s, None) for s in states]


def _up(node):
    return node.parent.state if node.parent else None


def trace(parents, state):
    path = []
    while state is not None and state not in path:
        path.append(state)
        state = parents.get(state)
    return path[::-1]


def unwind(node):
    return unwind(node.parent) + [node.state] if node else []


def bfs_paths(start, neighbours, is_goal):
    paths, seen = deque([[start]]), {start}
    while paths:
        path = paths.popleft()
        if is_goal(path[-1]):
            return path
        log(path[-1], parent=_prev(path))
        for n in neighbours(path[-1]):
            if n not in seen:
                seen.add(n)
                paths.append(path + [n])
        joined(parents=_links(paths), frontier=_plain(p[-1] for p in paths))


def bfs_parents(start, neighbours, is_goal):
    if is_goal(start):
        return [start]
    todo, parent = [start], {start: None}
    while todo:
        u = todo.pop(0)
        log(u, parent=parent[u])
        for v in neighbours(u):
            if v not in parent:
                parent[v] = u
                if is_goal(v):
                    joined(parents=parent.items(), frontier=_plain(todo))
                    return trace(parent, v)
                todo.append(v)
        joined(parents=parent.items(), frontier=_plain(todo))


def bfs_layers(start, neighbours, is_goal):
    layer, via = {start}, {start: None}
    while layer:
        following = set()
        while layer:
            s = layer.pop()
            if is_goal(s):
                return trace(via, s)
            log(s, parent=via[s])
            for t in set(neighbours(s)) - via.keys():
                via[t] = s
                following.add(t)
            joined(parents=via.items(), frontier=_plain([*layer, *following]))
        layer = following


def bfs_mark_on_pop(start, neighbours, is_goal):
    fringe, closed = deque([(start, [])]), set()
    while fringe:
        state, before = fringe.popleft()
        if is_goal(state):
            return before + [state]
        if state not in closed:
            closed.add(state)
            log(state, parent=before[-1] if before else None)
            fringe.extend((n, before + [state]) for n in neighbours(state))
            joined(parents=[(s, b[-1]) for s, b in fringe], frontier=_plain(s for s, _ in fringe))


def bfs_queue_module(start, neighbours, is_goal):
    frontier, came_from = queue.Queue(), {start: None}
    frontier.put(start)
    while not frontier.empty():
        current = frontier.get()
        if is_goal(current):
            return trace(came_from, current)
        log(current, parent=came_from[current])
        for nxt in neighbours(current):
            if nxt not in came_from:
                frontier.put(nxt)
                came_from[nxt] = current
        joined(parents=came_from.items(), frontier=_plain(frontier.queue))


def dfs_stack(start, neighbours, is_goal):
    stack, pred = [(start, None)], {}
    while stack:
        v, p = stack.pop()
        if v in pred:
            continue
        pred[v] = p
        if is_goal(v):
            return trace(pred, v)
        log(v, parent=p)
        for w in reversed(neighbours(v)):
            if w not in pred:
                stack.append((w, v))
        joined(parents=[*pred.items(), *stack], frontier=_plain(s for s, _ in stack))


def dfs_recursive(start, neighbours, is_goal):
    visited = set()

    def visit(u):
        if is_goal(u):
            return [u]
        visited.add(u)
        log(u)
        for v in neighbours(u):
            if v not in visited and (rest := visit(v)):
                return [u] + rest

    return visit(start)


def dfs_shared_path(start, neighbours, is_goal):
    path = [start]

    def backtrack():
        if is_goal(path[-1]):
            return True
        log(path[-1], parent=_prev(path))
        for step in neighbours(path[-1]):
            if step not in path:
                path.append(step)
                if backtrack():
                    return True
                path.pop()
        return False

    return path if backtrack() else None


def iterative_deepening(start, neighbours, is_goal):
    def dls(path, limit):
        if is_goal(path[-1]):
            return path
        if limit == 0:
            return "cutoff"
        outcome = None
        log(path[-1], parent=_prev(path))
        for child in neighbours(path[-1]):
            if child not in path:
                result = dls(path + [child], limit - 1)
                if isinstance(result, list):
                    return result
                outcome = outcome or result
        return outcome

    for depth in itertools.count():
        found = dls([start], depth)
        if found != "cutoff":
            return found


def ucs_lazy_heap(start, neighbours, is_goal, cost):
    tie = itertools.count()
    heap, dist, prev = [(0, next(tie), start)], {start: 0}, {}
    while heap:
        d, _, u = heapq.heappop(heap)
        if d > dist[u]:
            continue
        if is_goal(u):
            return trace(prev, u)
        log(u, d, prev.get(u))
        for v in neighbours(u):
            alt = d + cost(u, v)
            if alt < dist.get(v, inf):
                dist[v], prev[v] = alt, u
                heapq.heappush(heap, (alt, next(tie), v))
        joined(
            [*dist.items(), *((e[2], e[0]) for e in heap)],
            prev.items(),
            [(e[2], e[0]) for e in heap],
        )


def ucs_min_list(start, neighbours, is_goal, cost):
    frontier, g, parent = [start], {start: 0}, {start: None}
    while frontier:
        node = min(frontier, key=g.get)
        frontier.remove(node)
        if is_goal(node):
            return trace(parent, node)
        log(node, g[node], parent[node])
        for child in neighbours(node):
            if child not in g:
                frontier.append(child)
            if g[node] + cost(node, child) < g.get(child, inf):
                g[child], parent[child] = g[node] + cost(node, child), node
        joined(g.items(), parent.items(), [(s, g[s]) for s in frontier])


def ucs_sorted(start, neighbours, is_goal, cost):
    agenda, done = [([start], 0)], []
    while agenda:
        agenda.sort(key=lambda item: item[1])
        route, total = agenda.pop(0)
        here = route[-1]
        if is_goal(here):
            return route
        if here in done:
            continue
        done.append(here)
        log(here, total, _prev(route))
        agenda += [(route + [n], total + cost(here, n)) for n in neighbours(here)]
        joined(
            [(r[-1], t) for r, t in agenda],
            _links(r for r, _ in agenda),
            [(r[-1], t) for r, t in agenda],
        )


def dijkstra_no_frontier(start, neighbours, is_goal, cost):
    dist, pi, visited = {start: 0}, {}, set()
    while len(visited) < len(dist):
        u = min((s for s in dist if s not in visited), key=lambda s: dist[s])
        if is_goal(u):
            return trace(pi, u)
        visited.add(u)
        log(u, dist[u], pi.get(u))
        for v in neighbours(u):
            if v not in dist or dist[v] > dist[u] + cost(u, v):
                dist[v], pi[v] = dist[u] + cost(u, v), u
        joined(dist.items(), pi.items())


def ucs_dict_frontier(start, neighbours, is_goal, cost):
    waiting, settled, back = {start: 0}, {}, {}
    while waiting:
        city = min(waiting, key=waiting.get)
        settled[city] = km = waiting.pop(city)
        if is_goal(city):
            return trace(back, city)
        log(city, km, back.get(city))
        for town in neighbours(city):
            if town not in settled and km + cost(city, town) < waiting.get(town, inf):
                waiting[town], back[town] = km + cost(city, town), city
        joined([*settled.items(), *waiting.items()], back.items(), waiting.items())


def ucs_priority_queue(start, neighbours, is_goal, cost):
    pq, explored, n = queue.PriorityQueue(), set(), 0
    pq.put((0, n, (start,)))
    while not pq.empty():
        spent, _, path = pq.get()
        if is_goal(path[-1]):
            return list(path)
        if path[-1] not in explored:
            explored.add(path[-1])
            log(path[-1], spent, _prev(path))
            for s in neighbours(path[-1]):
                n += 1
                pq.put((spent + cost(path[-1], s), n, path + (s,)))
            joined(
                [(p[-1], c) for c, _, p in pq.queue],
                _links(e[2] for e in pq.queue),
                [(p[-1], c) for c, _, p in pq.queue],
            )


def dijkstra_pair_table(start, neighbours, is_goal, cost):
    table, pending = {start: (0, None)}, {start}
    while pending:
        at = min(pending, key=lambda s: (table[s][0], str(s)))
        pending.discard(at)
        if is_goal(at):
            return trace({s: row[1] for s, row in table.items()}, at)
        log(at, *table[at])
        for to in neighbours(at):
            length = table[at][0] + cost(at, to)
            if to not in table or length < table[to][0]:
                table[to] = (length, at)
                pending.add(to)
        joined(
            [(s, r[0]) for s, r in table.items()],
            [(s, r[1]) for s, r in table.items()],
            [(s, table[s][0]) for s in pending],
        )


Entry = namedtuple("Entry", "g state parent")


def ucs_reinsert_namedtuple(start, neighbours, is_goal, cost):
    frontier, explored = [Entry(0, start, None)], set()
    while frontier:
        node = frontier.pop(0)
        if is_goal(node.state):
            return unwind(node)
        explored.add(node.state)
        log(node.state, node.g, _up(node))
        for s in neighbours(node.state):
            child = Entry(node.g + cost(node.state, s), s, node)
            old = next((e for e in frontier if e.state == s), None)
            if s in explored or (old and old.g <= child.g):
                continue
            if old:
                frontier.remove(old)
            frontier.insert(sum(e.g <= child.g for e in frontier), child)
        joined(
            [(e.state, e.g) for e in frontier],
            [(e.state, _up(e)) for e in frontier],
            [(e.state, e.g) for e in frontier],
        )


def astar_tables_late_removal(start, neighbours, is_goal, cost, heuristic):
    open_set, came_from = {start}, {}
    g_score, f_score = {start: 0}, {start: heuristic(start)}
    while open_set:
        current = min(open_set, key=f_score.get)
        if is_goal(current):
            return trace(came_from, current)
        log(current, g_score[current], came_from.get(current))
        for n in neighbours(current):
            tentative = g_score[current] + cost(current, n)
            if tentative < g_score.get(n, inf):
                came_from[n], g_score[n], f_score[n] = current, tentative, tentative + heuristic(n)
                open_set.add(n)
        open_set.remove(current)
        joined(g_score.items(), came_from.items(), [(s, f_score[s]) for s in open_set])


class Node:
    __slots__ = ("state", "parent", "g", "h", "f")

    def __init__(self, state, parent, g, h):
        self.state, self.parent, self.g, self.h, self.f = state, parent, g, h, g + h

    def __lt__(self, other):
        return self.f < other.f


def astar_slots_nodes(start, neighbours, is_goal, cost, heuristic):
    heap = [Node(start, None, 0, heuristic(start))]
    reached = {start: heap[0]}
    while heap:
        node = heapq.heappop(heap)
        if is_goal(node.state):
            return unwind(node)
        log(node.state, node.g, _up(node))
        for s in neighbours(node.state):
            child = Node(s, node, node.g + cost(node.state, s), heuristic(s))
            if s not in reached or child.g < reached[s].g:
                reached[s] = child
                heapq.heappush(heap, child)
        joined(
            [(n.state, n.g) for n in [*reached.values(), *heap]],
            [(n.state, _up(n)) for n in [*reached.values(), *heap]],
            [(n.state, n.f) for n in heap],
        )


@dataclass(order=True)
class Item:
    priority: float
    so_far: float = field(compare=False)
    path: list = field(compare=False)


def astar_dataclass(start, neighbours, is_goal, cost, heuristic):
    fringe, best = [Item(heuristic(start), 0, [start])], {}
    while fringe:
        item = heapq.heappop(fringe)
        s = item.path[-1]
        if is_goal(s):
            return item.path
        if item.so_far < best.get(s, inf):
            best[s] = item.so_far
            log(s, item.so_far, _prev(item.path))
            for t in neighbours(s):
                g = item.so_far + cost(s, t)
                heapq.heappush(fringe, Item(g + heuristic(t), g, item.path + [t]))
            joined(
                [*best.items(), *((i.path[-1], i.so_far) for i in fringe)],
                _links(i.path for i in fringe),
                [(i.path[-1], i.priority) for i in fringe],
            )


class Solver:
    def __init__(self, start):
        self.open, self.g, self.parent = {start: 0}, {start: 0}, {start: None}

    def expand(self, s, neighbours, cost, heuristic):
        log(s, self.g[s], self.parent[s])
        for t in neighbours(s):
            if self.g[s] + cost(s, t) < self.g.get(t, inf):
                self.g[t], self.parent[t] = self.g[s] + cost(s, t), s
                self.open[t] = self.g[t] + heuristic(t)
        joined(self.g.items(), self.parent.items(), self.open.items())


def astar_solver_class(start, neighbours, is_goal, cost, heuristic):
    solver = Solver(start)
    while solver.open:
        s = min(solver.open, key=solver.open.get)
        del solver.open[s]
        if is_goal(s):
            return trace(solver.parent, s)
        solver.expand(s, neighbours, cost, heuristic)


def greedy_beam(start, neighbours, is_goal, heuristic):
    beam, seen = [[start]], {start}
    while beam:
        candidates = []
        while beam:
            path = beam.pop(0)
            if is_goal(path[-1]):
                return path
            log(path[-1], parent=_prev(path))
            for n in neighbours(path[-1]):
                if n not in seen:
                    seen.add(n)
                    candidates.append(path + [n])
            joined(
                parents=_links(beam + candidates),
                frontier=[(p[-1], heuristic(p[-1])) for p in beam + candidates],
            )
        beam = sorted(candidates, key=lambda p: heuristic(p[-1]))[:2]


def greedy_hill_climbing(start, neighbours, is_goal, heuristic):
    path = [start]
    while not is_goal(path[-1]):
        log(path[-1], parent=_prev(path))
        best = min(neighbours(path[-1]), key=heuristic, default=None)
        if best is None or heuristic(best) >= heuristic(path[-1]):
            joined(parents=zip(path[1:], path))
            return None
        path.append(best)
        joined(parents=zip(path[1:], path))
    return path


def ida_star(start, neighbours, is_goal, cost, heuristic):
    def search(path, g, bound):
        node = path[-1]
        if g + heuristic(node) > bound:
            return g + heuristic(node), None
        if is_goal(node):
            return g, path
        least = inf
        log(node, g, _prev(path))
        for succ in neighbours(node):
            if succ not in path:
                t, found = search(path + [succ], g + cost(node, succ), bound)
                if found:
                    return t, found
                least = min(least, t)
        return least, None

    threshold, answer = heuristic(start), None
    while answer is None and threshold < inf:
        threshold, answer = search([start], 0, threshold)
    return answer


def branch_and_bound(start, neighbours, is_goal, cost):
    stack, best, bound = [(0, [start])], None, inf
    while stack:
        c, path = stack.pop()
        if c >= bound:
            continue
        if is_goal(path[-1]):
            best, bound = path, c
            continue
        log(path[-1], c, _prev(path))
        for n in neighbours(path[-1]):
            if n not in path:
                stack.append((c + cost(path[-1], n), path + [n]))
        joined(
            [(p[-1], k) for k, p in stack],
            _links(p for _, p in stack),
            _plain(p[-1] for _, p in stack),
        )
    return best


def bellman_ford_queue(start, neighbours, is_goal, cost):
    q, d, pred = deque([start]), {start: 0}, {}
    while q:
        u = q.popleft()
        log(u, d[u], pred.get(u))
        for v in neighbours(u):
            if d[u] + cost(u, v) < d.get(v, inf):
                d[v], pred[v] = d[u] + cost(u, v), u
                if v not in q:
                    q.append(v)
        joined(d.items(), pred.items(), _plain(q))
    return trace(pred, min(filter(is_goal, d), key=d.get, default=None)) or None


def ucs_keeps_first_path(start, neighbours, is_goal, cost):
    todo, g, parent = [start], {start: 0}, {}
    while todo:
        todo.sort(key=g.get)
        s = todo.pop(0)
        if is_goal(s):
            return trace(parent, s)
        log(s, g[s], parent.get(s))
        for t in neighbours(s):
            if t not in g:
                g[t], parent[t] = g[s] + cost(s, t), s
                todo.append(t)
        joined(g.items(), parent.items(), [(x, g[x]) for x in todo])


def bfs_overwrites_parents(start, neighbours, is_goal):
    q, visited, parent = deque([start]), set(), {}
    while q:
        s = q.popleft()
        if is_goal(s):
            return trace(parent, s)
        visited.add(s)
        log(s, parent=parent.get(s))
        for t in neighbours(s):
            if t not in visited:
                parent[t] = s
                if t not in q:
                    q.append(t)
        joined(parents=parent.items(), frontier=_plain(q))


def ucs_goal_on_generation(start, neighbours, is_goal, cost):
    if is_goal(start):
        return [start]
    opened, dist, prev = [start], {start: 0}, {}
    while opened:
        u = opened.pop(opened.index(min(opened, key=dist.get)))
        log(u, dist[u], prev.get(u))
        for v in neighbours(u):
            if dist[u] + cost(u, v) < dist.get(v, inf):
                dist[v], prev[v] = dist[u] + cost(u, v), u
                if is_goal(v):
                    joined(dist.items(), prev.items(), [(s, dist[s]) for s in opened])
                    return trace(prev, v)
                if v not in opened:
                    opened.append(v)
        joined(dist.items(), prev.items(), [(s, dist[s]) for s in opened])


def astar_h_only(start, neighbours, is_goal, cost, heuristic):
    heap, closed = [(heuristic(start), 0, 0, [start])], set()
    ids = itertools.count(1)
    while heap:
        _, _, g, path = heapq.heappop(heap)
        s = path[-1]
        if is_goal(s):
            return path
        if s not in closed:
            closed.add(s)
            log(s, g, _prev(path))
            for t in neighbours(s):
                heapq.heappush(heap, (heuristic(t), next(ids), g + cost(s, t), path + [t]))
            joined(
                [(e[3][-1], e[2]) for e in heap],
                _links(e[3] for e in heap),
                [(e[3][-1], e[0]) for e in heap],
            )


def ucs_last_edge_only(start, neighbours, is_goal, cost):
    heap, parent, count = [(0, 0, start, None)], {}, 0
    while heap:
        c, _, s, p = heapq.heappop(heap)
        if s in parent:
            continue
        parent[s] = p
        if is_goal(s):
            return trace(parent, s)
        log(s, c, p)
        for t in neighbours(s):
            count += 1
            heapq.heappush(heap, (cost(s, t), count, t, s))
        joined(
            [(e[2], e[0]) for e in heap],
            [*parent.items(), *(e[2:] for e in heap)],
            [(e[2], e[0]) for e in heap],
        )


def dijkstra_forgets_parent_update(start, neighbours, is_goal, cost):
    dist, prev, done = {start: 0}, {start: None}, set()
    while dist.keys() - done:
        u = min((s for s in dist if s not in done), key=dist.get)
        if is_goal(u):
            return trace(prev, u)
        done.add(u)
        log(u, dist[u], prev[u])
        for v in neighbours(u):
            dist[v] = min(dist.get(v, inf), dist[u] + cost(u, v))
            prev.setdefault(v, u)
        joined(dist.items(), prev.items())


def astar_accumulates_h(start, neighbours, is_goal, cost, heuristic):
    fringe, closed = [(0, [start])], set()
    while fringe:
        fringe.sort(key=lambda e: e[0], reverse=True)
        g, path = fringe.pop()
        s = path[-1]
        if is_goal(s):
            return path
        if s not in closed:
            closed.add(s)
            log(s, g, _prev(path))
            for t in neighbours(s):
                fringe.append((g + cost(s, t) + heuristic(t), path + [t]))
            joined(
                [(p[-1], c) for c, p in fringe],
                _links(p for _, p in fringe),
                [(p[-1], c) for c, p in fringe],
            )


def ucs_overwrites_costs(start, neighbours, is_goal, cost):
    frontier, explored, parent = {start: 0}, set(), {}
    while frontier:
        s, g = min(frontier.items(), key=lambda kv: kv[1])
        del frontier[s]
        if is_goal(s):
            return trace(parent, s)
        explored.add(s)
        log(s, g, parent.get(s))
        for t in neighbours(s):
            if t not in explored:
                frontier[t], parent[t] = g + cost(s, t), s
        joined(frontier.items(), parent.items(), frontier.items())


RIGHT = [
    bfs_paths,
    bfs_parents,
    bfs_layers,
    bfs_mark_on_pop,
    bfs_queue_module,
    dfs_stack,
    dfs_recursive,
    dfs_shared_path,
    iterative_deepening,
    ucs_lazy_heap,
    ucs_min_list,
    ucs_sorted,
    dijkstra_no_frontier,
    ucs_dict_frontier,
    ucs_priority_queue,
    dijkstra_pair_table,
    ucs_reinsert_namedtuple,
    astar_tables_late_removal,
    astar_slots_nodes,
    astar_dataclass,
    astar_solver_class,
    greedy_beam,
    greedy_hill_climbing,
    ida_star,
    branch_and_bound,
    bellman_ford_queue,
]
WRONG = [
    ucs_keeps_first_path,
    bfs_overwrites_parents,
    ucs_goal_on_generation,
    astar_h_only,
    ucs_last_edge_only,
    dijkstra_forgets_parent_update,
    astar_accumulates_h,
    ucs_overwrites_costs,
]
