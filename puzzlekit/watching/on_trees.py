"""A search for two players, drawn as its tree, with values backing up and skipped branches grey.

The whole tree is drawn if it fits, and otherwise the line of play in hand with its siblings.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import inf

from puzzlekit.diagrams import text_width, tree_places
from puzzlekit.diagrams.drawing import NOTE_COLOUR
from puzzlekit.draw import Box, Disc, Line, Point, Scene, Shape, Squares, Text
from puzzlekit.draw.palette import BLUE, GREY, INK, ORANGE, SERIES, SKY, WHITE, mix
from puzzlekit.limits import Budget, supervise
from puzzlekit.search.two_players import own_value
from puzzlekit.state import State
from puzzlekit.table.pictures import Show
from puzzlekit.watching import panels
from puzzlekit.watching.game_tree import Bound, Convention, GameTree, Node, Step, Visit
from puzzlekit.watching.panels import HEIGHT, PAGE, WIDTH, Area, Key, card, key, label
from puzzlekit.watching.running import STALL_SECONDS
from puzzlekit.watching.timeline import Timeline
from puzzlekit.watching.trace import Row, Trace
from puzzlekit.watching.variables import read, written
from puzzlekit.wording import counted, shortened

MAX_LEAVES, MAX_LEVELS = 260, 9
SPECK = 2.4  # the side of a node that has no room for a shape of its own
DONE, SKIPPED = mix(SKY, WHITE, 0.55), "#c4c9d0"
UNDER_WAY = mix(ORANGE, WHITE, 0.7)
_PART_NOTICE = "Too large to draw whole:", "this is one line of play."


class TreeTimeline(Timeline[GameTree]):
    jump = "Next branch"

    def __init__(self, runs: Sequence[GameTree], show: Show | None) -> None:
        super().__init__(runs, runs[0].start, show)
        self._pictures = {run: TreePicture(run) for run in runs}

    def scene(self, step: int) -> Scene:
        rest, under = PAGE.rows(388, 18)
        shapes = key(under, self._key())
        for index, row in enumerate(rest.rows(*[1] * len(self.runs))):
            side, tree = row.columns(1, 4.4)
            picture = self._pictures[self.runs[index]]
            frame, inner = card(tree)
            shapes += frame + picture.draw(step, inner) + self._side(index, step, side)
            for line, words in enumerate(() if picture.is_whole else _PART_NOTICE):
                shapes.append(Text(inner.right, inner.y + 6 + 15 * line, words, 13, INK, "right"))
        return Scene(WIDTH, HEIGHT, shapes)

    def _key(self) -> Key:
        meanings = {picture.point_of_view for picture in self._pictures.values()}
        meaning = meanings.pop() if len(meanings) == 1 else "as returned"
        return [
            ([Text(5, 0, "3", 15, bold=True)], 10, f"score, {meaning}"),
            ([Text(11, 0, "≤3", 15, bold=True)], 23, "at most 3"),
            ([Text(11, 0, "≥3", 15, bold=True)], 23, "at least 3"),
            ([Line([(0, 0), (16, 0)], BLUE, 3.5)], 16, "where it came from"),
            (_mark(False, 8, 0, 8, (SKIPPED, None), "×"), 16, "skipped"),
        ]

    def _side(self, index: int, step: int, area: Area) -> list[Shape]:
        """The function's name, the position in hand, and the numbers in its call."""
        run, colour = self.runs[index], SERIES[index]
        shapes: list[Shape] = [label(area.x, area.y + 11, run.name, area.width, 19, colour, True)]
        if step < run.steps:
            state, notes = run.history[step].visit.node.state, read(run.history[step].notes)
            if self._pictures[run].is_turned:  # its own numbers have the other sign at MIN's nodes
                notes = {}
        else:
            visited = {step.visit.node for step in run.history}
            leaves = {step.visit.node for step in run.history if not step.visit.visits}
            state, notes = run.start, {"visited": len(visited), "leaves": len(leaves)}
            if run.ending.result.score is not None:
                notes = {"score": run.ending.result.score, **notes}
        height = min(area.width / self._thumbnails.aspect, area.height - 26 - 4 * panels.LINE)
        if height > 50:
            board = Area(area.x, area.y + 26, area.width, height).inset(2)
            shapes += self._thumbnails.draw(state, board, ORANGE)
        below = area.below(28 + height if height > 50 else 28)
        values = {name: written(note) for name, note in notes.items()}
        return shapes + panels.variables(values, below, self._thumbnails)

    def _landmarks(self, run: GameTree) -> Sequence[int]:
        return sorted(
            n for child in run.root.children for n in child.steps if run.history[n].returns
        )

    def _doing(self, run: GameTree, step: int) -> str:
        visit, returns, *_ = run.history[step]
        node, picture = visit.node, self._pictures[run]
        place = f"A position {counted(node.depth, 'move')} ahead" if node.depth else "The start"
        if getattr(node.state, "shows_utilities", False):
            place = node.state.name
        window = picture.window(node, step)
        end = f" ({', '.join(window)})." if window else "."
        if not returns:
            return f"{place} has {counted(len(node.children), 'move')} to try{end}"
        value = "returns no number"
        if visit.value is not None:
            bound, number = picture.value(visit)
            value = f"{'is worth' if picture.is_turned else 'scores'} {bound.words}{number}"
        skipped = sum(not run.latest(child, step) for child in node.children)
        if not visit.visits:
            return f"{place} {value}. It is a leaf, with nothing searched below it."
        if skipped:
            return f"{place} {value}, and skips {counted(skipped, 'move')}{end}"
        return f"{place} {value}, having tried every move{end}"

    def _outcome(self, run: GameTree) -> str:
        result = run.ending.result
        move = "" if result.move is None else f" and the move {shortened(str(result.move), 30)}"
        found = run.ending.remark or f"returned the score {written(result.score)}{move}"
        sentence = f"It {found}, after expanding {counted(result.expanded, 'state')}."
        if run.undrawn:
            sentence += f" Only recursive calls are drawn, which leaves out {run.undrawn:,}."
        leaves = (step.visit for step in run.history if not step.visit.visits)
        is_turned = run.value is own_value and any(
            leaf.node.depth % 2 and leaf.value and leaf.value == own_value(leaf.node.state)
            for leaf in leaves
        )
        if is_turned and run.convention in (Convention.MAX_FIRST, Convention.MIN_FIRST):
            sentence += (
                " Take care: it takes a max and a min, but a state's own value() is for the side "
                "to move, so MIN's leaves have the wrong sign. Pass a value= that is always MAX's."
            )
        return sentence

    def trace(self, index: int) -> Trace:
        """A row for each call that tries moves, in the order in which they begin."""
        run = self.runs[index]
        ends = {step.visit: number for number, step in enumerate(run.history) if step.returns}
        visits = [step.visit for step in run.history if step.visit.visits and not step.returns]

        def row(number: int) -> Row:
            visit = visits[number]
            parent = visit.node.parent.state if visit.node.parent else None
            remark = self._doing(run, ends[visit]) if visit in ends else ""
            return Row(visit.node.state, visit.node.depth, parent=parent, remark=remark)

        return Trace(len(visits), row, run.ending.fault or self._sentence(run, run.steps), True)


class TreePicture:
    def __init__(self, run: GameTree) -> None:
        self._run = run
        # Growing the skipped branches calls the rules again, which may be the learner's.
        self.is_whole = bool(supervise(self._fits, Budget(seconds=STALL_SECONDS)).value)
        self._whole = tree_places([run.root], _in_order) if self.is_whole else None
        self._moves = _move_names(run.root)
        is_negamax = run.convention is Convention.NEGAMAX
        self.is_turned = is_negamax and getattr(run.start, "shows_utilities", False)

    @property
    def point_of_view(self) -> str:
        if self._run.convention is Convention.NEGAMAX and not self.is_turned:
            return "for the side to move"
        return "for MAX" if self._run.convention else "as returned"

    def sign(self, node: Node) -> int:
        """On a tree of utilities, negamax's numbers are turned to be MAX's, as in a textbook."""
        return -1 if self.is_turned and node.depth % 2 else 1

    def value(self, visit: Visit) -> tuple[Bound, str]:
        sign = self.sign(visit.node)
        return self._run.bound(visit, sign), written(sign * visit.value)

    def window(self, node: Node, step: int) -> tuple[str, str] | None:
        if not (window := self._run.window(node, step)):
            return None
        alpha, beta = window if self.sign(node) > 0 else (-window[1], -window[0])
        return f"α={written(alpha)}", f"β={written(beta)}"

    def _text(self, latest: Step | None) -> str:
        if not (latest and latest.returns and latest.visit.value is not None):
            return ""
        bound, number = self.value(latest.visit)
        return bound.symbol + number

    def draw(self, step: int, area: Area) -> list[Shape]:
        places = self._whole or self._line_in_hand(step)
        margin, area = area.x, Area(area.x + 40, area.y, area.width - 40, area.height)
        top, deepest = (f(depth for _, depth in places.values()) for f in (min, max))
        gap = min(110, (area.height - 14) / (deepest - top + 0.75))
        points = {
            node: (area.x + share * area.width, area.y + 2 + (depth - top + 0.375) * gap)
            for node, (share, depth) in places.items()
        }
        radii = _radii(points, min(21, gap * 0.36))
        run = self._run
        shown = {
            node: point
            for node, point in points.items()
            if not node.parent or run.latest(node.parent, step) or self._is_skipped(node, step)
        }
        shapes = self._edges(step, shown, radii) + self._marks(step, shown, radii)
        levels = {node.depth: y for node, (_, y) in points.items() if _in_order(node)}
        for depth, y in levels.items() if run.convention else ():
            player = "MAX" if self._is_max(depth) else "MIN"
            shapes.append(Text(margin, y, player, 14, GREY, "left", bold=True))
        return shapes + self._windows(step, shown, radii, area.right)

    def _is_max(self, depth: int) -> bool:
        return (self._run.convention or Convention.MAX_FIRST).is_max(depth)

    def _windows(
        self, step: int, points: dict[Node, Point], radii: dict[int, float], edge: float
    ) -> list[Shape]:
        """Alpha and beta beside each node that has them, if there is room or it is under way."""
        shapes: list[Shape] = []
        for node, (x, y) in points.items():
            if not (window := self.window(node, step)):
                continue
            left, width = x + radii[node.depth] + 3, max(text_width(text, 13) for text in window)
            beside = [other for other, level in points.values() if level == y and other > x]
            has_room = left + width < min(beside, default=edge + 26) - radii[node.depth] - 14
            latest = self._run.latest(node, step)
            if (has_room and self.is_whole) or (latest and not latest.returns):
                left = min(left, edge + 4 - width)
                shapes.append(Box(left - 1, y - 15, width + 2, 30, "#ffffffd9", radius=3))
                for text, drop in zip(window, (-7, 7)):
                    shapes.append(Text(left, y + drop, text, 13, NOTE_COLOUR, "left"))
        return shapes

    def _edges(self, step: int, points: dict[Node, Point], radii: dict[int, float]) -> list[Shape]:
        """Like edges from one node make one line, out and back, as that is quicker to paint."""
        best = {node: self._best_child(node, step) for node in points if node.children}
        fans: dict[tuple[Node, str, float], list[Point]] = defaultdict(list)
        for node, (x, y) in points.items():
            if node.parent and node.parent in points:
                style = self._edge(node, step, best[node.parent] is node, radii[node.depth] < 4)
                above_x, above_y = points[node.parent]
                ends = (above_x, above_y + radii[node.depth - 1]), (x, y - radii[node.depth])
                fans[node.parent, *style] += ends
        return [Line(fans[fan], *fan[1:]) for fan in sorted(fans, key=lambda fan: fan[2])]

    def _marks(self, step: int, points: dict[Node, Point], radii: dict[int, float]) -> list[Shape]:
        now = self._run.history[step].visit.node if step < self._run.steps else None
        specks: dict[str, list[Point]] = defaultdict(list)
        marks: list[Shape] = []
        # Left to right, so that values below can take turns, but the node in hand goes on top.
        in_order = sorted(points, key=lambda node: (node is now, node.depth, points[node]))
        for number, node in enumerate(in_order):
            (x, y), latest = points[node], self._run.latest(node, step)
            radius = max(radii[node.depth], 13 if node is now else 0)
            if radius < 4:
                specks[BLUE if latest else SKIPPED].append((x - SPECK / 2, y - radius))
                continue
            skipped = self._is_skipped(node, step)
            text, paint = self._text(latest), _paint(latest, skipped, node is now)
            marks += _mark(self._is_max(node.depth), x, y, radius, paint, "×" if skipped else text)
            if node in self._moves and len(self._moves) <= 12 and radius >= 9:
                marks.append(Text(x - radius - 3, y, self._moves[node], 13, INK, "right"))
            if radius < 9 and not _in_order(node) and text:  # no room inside
                marks.append(Text(x, y + radius + 9 + 13 * (number % 2), text, 12))
        return [*(Squares(corners, SPECK, fill) for fill, corners in specks.items()), *marks]

    def _fits(self) -> bool:
        """Whether the tree is small, once skipped branches are grown as deep as the others."""
        deepest = max((step.visit.node.depth for step in self._run.history), default=0)
        level, leaves = [self._run.root], 0
        for _ in range(min(deepest, MAX_LEVELS)):
            for node in level:
                if not node.steps:
                    self._grow(node)
            leaves += sum(not _in_order(node) for node in level)
            level = [child for node in level for child in _in_order(node)]
            if leaves + len(level) > MAX_LEAVES:
                return False
        return deepest < MAX_LEVELS

    def _grow(self, node: Node) -> None:
        try:
            node.add_children(list(self._run.neighbours(node.state)))
        except Exception:  # the search never asked, so its `neighbours` need not have an answer
            return

    def _line_in_hand(self, step: int) -> dict[Node, Point]:
        """A row for each depth. At the end, the line is the one that both sides would play."""
        run = self._run
        if step < run.steps:
            line = run.history[step].visit.node.line()
        else:
            line = [run.root]
            while best := self._best_child(line[-1], step):
                line.append(best)
        line = line[-MAX_LEVELS + 2 :] if step < run.steps else line[: MAX_LEVELS - 2]
        places: dict[Node, Point] = {line[0]: (0.5, line[0].depth)}
        for node in line:
            row = _in_order(node)
            width = min(1, len(row) / 9)
            for index, child in enumerate(row):
                places[child] = 0.5 + width * ((index + 0.5) / len(row) - 0.5), child.depth
        return places

    def _is_skipped(self, node: Node, step: int) -> bool:
        while node.parent and not self._run.latest(node, step):
            node = node.parent
            if latest := self._run.latest(node, step):
                return latest.returns
        return False

    def _best_child(self, node: Node, step: int) -> Node | None:
        """The first child whose value the node took: turned round, as negamax does, or as it is."""
        latest = self._run.latest(node, step)
        if not (latest and latest.returns and latest.visit.value is not None):
            return None
        lasts = [self._run.latest(child, step) for child in _in_order(node)]
        visits = [last.visit for last in lasts if last and last.visit.value is not None]
        turn = -1 if self._run.convention is Convention.NEGAMAX else 1
        return next((v.node for v in visits if v.value == turn * latest.visit.value), None)

    def _edge(self, node: Node, step: int, is_best: bool, thin: bool) -> tuple[str, float]:
        latest = self._run.latest(node, step)
        if not latest:
            return SKIPPED, 1.2
        if not latest.returns or node.steps.count(step):
            return ORANGE, 4
        if is_best:
            return BLUE, 2 if thin else 3.5
        return GREY, 1 if thin else 1.5


def _in_order(node: Node) -> list[Node]:
    """Children in the order of their first visit, and then the skipped. A leaf shows none."""
    if node.steps and not any(child.steps for child in node.children):
        return []
    return sorted(node.children, key=lambda child: child.steps[0] if child.steps else inf)


def _move_names(root: Node) -> dict[Node, str]:
    if not isinstance(root.state, State):
        return {}
    names = {root.state.after(move): str(move) for move in root.state.moves()}
    return {child: names[child.state] for child in root.children if child.state in names}


def _radii(points: dict[Node, Point], largest: float) -> dict[int, float]:
    """For each depth, the largest radius at which no two nodes touch."""
    rows = defaultdict(list)
    for node, (x, _) in points.items():
        rows[node.depth].append(x)
    gaps = {d: min((b - a for a, b in pairwise(sorted(xs))), default=inf) for d, xs in rows.items()}
    return {depth: min(largest, gap * 0.46) for depth, gap in gaps.items()}


def _paint(latest: Step | None, skipped: bool, now: bool) -> tuple[str, str | None]:
    """A node's fill and outline."""
    if latest:
        return ORANGE if now else DONE if latest.returns else UNDER_WAY, INK
    return (SKIPPED, None) if skipped else (WHITE, GREY)


def _mark(
    is_max: bool, x: float, y: float, radius: float, paint: tuple[str, str | None], text: str = ""
) -> list[Shape]:
    """A square where MAX is to move, and a circle for MIN."""
    square = Box(x - radius, y - radius, 2 * radius, 2 * radius, *paint, 1.2)
    shapes: list[Shape] = [square if is_max else Disc(x, y, radius, *paint, 1.2)]
    size = min(radius + 1, radius * 1.85 / text_width(text or " ", 1, bold=True))
    if text and size >= 8 and (radius >= 9 or not paint[1]):
        shapes.append(Text(x, y, text, size, INK if paint[1] else GREY, bold=size > 12))
    return shapes
