"""A search for two players, drawn as its tree, with values backing up and skipped branches grey.

The whole tree is drawn if it fits, and otherwise the line of play in hand with its siblings.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from math import inf
from typing import Any

from puzzlekit.diagrams import tree_places
from puzzlekit.diagrams.drawing import NOTE_COLOUR
from puzzlekit.diagrams.trees import level_labels, player_mark, probability_label
from puzzlekit.draw import Line, Point, Scene, Shape, Squares, Text, text_width
from puzzlekit.draw.palette import BLUE, GREY, INK, ORANGE, SERIES, SKY, WHITE, mix
from puzzlekit.draw.shapes import on_patch
from puzzlekit.limits import Budget, supervise
from puzzlekit.search.two_players import is_chance, own_value
from puzzlekit.state import State
from puzzlekit.table.pictures import Show
from puzzlekit.watching import panels
from puzzlekit.watching.by_value import ValueRun
from puzzlekit.watching.copies import asked, is_number
from puzzlekit.watching.game_tree import Bound, Convention, GameNode, Moment, Visit, parts_of
from puzzlekit.watching.panels import HEIGHT, PAGE, WIDTH, Area, Legend, card, label, legend
from puzzlekit.watching.running import STALL_SECONDS
from puzzlekit.watching.timeline import Timeline
from puzzlekit.watching.trace import Trace, TraceRow
from puzzlekit.wording import brief, counted, shortened, written

MAX_LEAVES, MAX_LEVELS = 260, 10
SPECK = 2.4  # the side of a node that has no room for a shape of its own
DONE, SKIPPED = mix(SKY, WHITE, 0.55), "#c4c9d0"
UNDER_WAY = mix(ORANGE, WHITE, 0.7)
_PATCH = "#ffffffd9"  # under words, so that an edge only just shows through
_PART_NOTICE = "Too large to draw whole:", "this is one line of play."
Points = dict[GameNode, Point]


class TreeTimeline(Timeline[ValueRun]):
    jump = "Next branch"

    def __init__(self, runs: Sequence[ValueRun], show: Show) -> None:
        super().__init__(runs, show)
        _require_same_signs(runs)
        self._warnings = {run: _wrong_sign(run) for run in runs}
        self._pictures = {run: TreePicture(run, not self._warnings[run]) for run in runs}

    def faults(self) -> str:
        return "\n".join(filter(None, [super().faults(), *self._warnings.values()]))

    def scene(self, step: int) -> Scene:
        rest, under = PAGE.rows(388, 18)
        shapes = legend(under, self._legend())
        for index, row in enumerate(rest.rows(*[1] * len(self.runs))):
            side, tree = row.columns(1, 4.4)
            picture = self._pictures[self.runs[index]]
            frame, inner = card(tree)
            shapes += frame + picture.draw(step, inner) + self._side(index, step, side)
            for line, words in enumerate(() if picture.is_whole else _PART_NOTICE):
                shapes.append(Text(inner.right, inner.y + 6 + 15 * line, words, 13, INK, "right"))
        return Scene(WIDTH, HEIGHT, shapes)

    def _legend(self) -> Legend:
        meanings = {picture.point_of_view for picture in self._pictures.values()}
        meaning = meanings.pop() if len(meanings) == 1 else "as returned"
        return [
            ([Text(5, 0, "3", 15, bold=True)], 10, f"score, {meaning}"),
            ([Text(11, 0, "≤3", 15, bold=True)], 23, "at most 3"),
            ([Text(11, 0, "≥3", 15, bold=True)], 23, "at least 3"),
            ([Line([(0, 0), (16, 0)], BLUE, 3.5)], 16, "where it came from"),
            (_mark("MIN", (8, 0), 8, (SKIPPED, None), "×"), 16, "skipped"),
        ]

    def _side(self, index: int, step: int, area: Area) -> list[Shape]:
        """The function's name, the position in hand, and the numbers in its call."""
        run, colour = self.runs[index], SERIES[index]
        moments = run.tree.moments
        shapes: list[Shape] = [label(area.x, area.y + 11, run.name, area.width, 19, colour, True)]
        if step < run.last:
            state, notes = moments[step].visit.node.state, moments[step].variables
            if self._pictures[run].is_turned:  # its own numbers have the other sign at MIN's nodes
                notes = {}
        else:
            visited = {moment.visit.node for moment in moments}
            leaves = {moment.visit.node for moment in moments if not moment.visit.visits}
            state, notes = run.start, {"visited": len(visited), "leaves": len(leaves)}
            if run.ending.result.score is not None:
                notes = {"returned": run.ending.result.score, **notes}
        height = min(area.width / self._thumbnails.aspect, area.height - 26 - 4 * panels.LINE)
        if height > 50:
            board = Area(area.x, area.y + 26, area.width, height).inset(2)
            shapes += self._thumbnails.draw(state, board, ORANGE)
        below = area.below(28 + height if height > 50 else 28)
        values = {name: written(note) for name, note in notes.items()}
        return shapes + panels.variables(values, below, self._thumbnails)

    def _landmarks(self, run: ValueRun) -> Sequence[int]:
        steps = (step for child in run.tree.root.children for step in child.steps)
        return sorted(step for step in steps if run.tree.moments[step].returns)

    def _doing(self, run: ValueRun, step: int) -> str:
        visit, picture = run.tree.moments[step].visit, self._pictures[run]
        node, window = visit.node, picture.window(visit.node, step)
        place, end = picture.described(node), f" ({', '.join(window)})." if window else "."
        noun = "outcome" if is_chance(node.state) else "move"
        if not run.tree.moments[step].returns:
            return f"{place} has {counted(len(node.children), noun)} to try{end}"
        value = f"returns {brief(visit.answer)}"
        if visit.value is not None:
            bound, number = picture.value(visit)
            value = (
                f"{'is worth' if picture.is_turned else 'scores'} {bound.words}{written(number)}"
            )
        skipped = [child for child in node.children if not run.tree.latest(child, step)]
        if not visit.visits:
            return f"{place} {value}. It is a leaf, with nothing searched below it."
        if not skipped:
            return f"{place} {value}, having tried every {noun}{end}"
        names = [picture.name(child) for child in skipped]
        listed = f": {shortened(', '.join(names), 80)}" if all(names) else ""
        return f"{place} {value}, and skips {counted(len(skipped), noun)}{listed}{end}"

    def _outcome(self, run: ValueRun) -> str:
        result = run.ending.result
        move = "" if result.move is None else f" and the move {shortened(str(result.move), 30)}"
        is_for_min = self._pictures[run].sign(run.tree.root) < 0
        score = f"{written(result.score)}{', for MIN,' if is_for_min else ''}"
        found = run.ending.remark or f"returned the score {score}{move}".rstrip(",")
        sentence = f"It {found}, after expanding {counted(result.expanded, 'state')}."
        if run.tree.undrawn:
            sentence += f" Only recursive calls are drawn, which leaves out {run.tree.undrawn:,}."
        return sentence

    def trace(self, index: int) -> Trace:
        """A row for each call that tries moves, in the order in which they begin."""
        run = self.runs[index]
        moments = run.tree.moments
        ends = {moment.visit: step for step, moment in enumerate(moments) if moment.returns}
        visits = [moment.visit for moment in moments if moment.visit.visits and not moment.returns]

        def row(number: int) -> TraceRow:
            visit = visits[number]
            parent = visit.node.parent.state if visit.node.parent else None
            remark = self._doing(run, ends[visit]) if visit in ends else ""
            return TraceRow(visit.node.state, visit.node.depth, parent=parent, remark=remark)

        ending = f"{self._last_words(run)} {self._warnings[run]}"
        return Trace(len(visits), row, ending.strip(), True)


def _scored_leaves(run: ValueRun) -> list[Visit]:
    return [v for v in run.tree.returned if run.tree.convention and v.value and not v.visits]


def _require_same_signs(runs: Sequence[ValueRun]) -> None:
    """One `value` cannot be right both for negamax and for a max and a min."""
    for_max: dict[tuple[Any, int], float] = {}
    for run in runs if len({run.tree.convention for run in runs}) > 1 else ():
        for leaf in _scored_leaves(run):
            worth = leaf.value * run.tree.sign(leaf.node)
            if for_max.setdefault((leaf.node.state, leaf.node.depth), worth) == -worth:
                raise ValueError(
                    "These searches read a leaf with different signs: negamax wants its worth to "
                    "the side to move, and a max and a min want its worth to MAX. Give one its "
                    "own, as in functools.partial(mine, value=lambda node: node.utility)."
                )


def _wrong_sign(run: ValueRun) -> str:
    """A warning, where the leaves are known to be read from the wrong side's point of view."""
    tree, leaves = run.tree, _scored_leaves(run)
    if tree.has_utilities:
        is_wrong = any(v.value * tree.sign(v.node) == -(v.node.state.utility or 0) for v in leaves)
    else:
        mins = [v for v in leaves if v.value == v.worth and not tree.is_max(v.node)]
        is_wrong = bool(mins) and run.value is own_value and tree.sign(mins[0].node) > 0
    if not is_wrong:
        return ""
    if tree.convention is Convention.NEGAMAX:
        advice = "is negamax, which needs a value= that is for the side to move"
    else:
        advice = "takes a max and a min, which needs a value= that is always MAX's"
    return f"Some leaves have the wrong sign. {run.name} {advice}."


class TreePicture:
    def __init__(self, run: ValueRun, has_right_signs: bool) -> None:
        self._run, self._tree = run, run.tree
        # Growing the skipped branches calls the rules again, which may be the learner's.
        self.is_whole = bool(supervise(self._fits, Budget(seconds=STALL_SECONDS)).value)
        self._whole = tree_places([run.tree.root], _drawn_children) if self.is_whole else None
        self._moves: dict[GameNode, dict[Any, Any]] = {}  # the move to each child
        is_negamax = run.tree.convention is Convention.NEGAMAX
        self.is_turned = is_negamax and run.tree.has_utilities and has_right_signs

    @property
    def point_of_view(self) -> str:
        if self._tree.convention is Convention.NEGAMAX and not self.is_turned:
            return "for the side to move"
        return "for MAX" if self._tree.convention else "as returned"

    def sign(self, node: GameNode) -> int:
        """On a tree of utilities, negamax's numbers are turned to be MAX's, as in a textbook."""
        return self._tree.sign(node) if self.is_turned else 1

    def value(self, visit: Visit) -> tuple[Bound, float]:
        sign = self.sign(visit.node)
        return self._tree.bound(visit, sign), sign * visit.value

    def window(self, node: GameNode, step: int) -> tuple[str, str] | None:
        if not (window := self._tree.window(node, step)):
            return None
        alpha, beta = window if self.sign(node) > 0 else (-window[1], -window[0])
        return f"α={written(alpha)}", f"β={written(beta)}"

    def name(self, node: GameNode) -> str:
        """A node's own name, or else that of the move to it. Empty if it has no short one."""
        state, parent = node.state, node.parent
        if self._tree.has_utilities:
            return shortened(state.name, 16)
        if parent and isinstance(parent.state, State):
            if parent not in self._moves:
                moves = parent.state.moves()
                self._moves[parent] = {parent.state.after(move): move for move in moves}
            return shortened(str(self._moves[parent].get(state, "")), 16)
        return state if isinstance(state, str) and len(state) <= 8 and state.isalnum() else ""

    def described(self, node: GameNode) -> str:
        name = self.name(node)
        if name and (self._tree.has_utilities or not isinstance(node.state, State)):
            return name
        if name:
            return f"The position after {', '.join(map(self.name, node.line()[1:][-MAX_LEVELS:]))}"
        return f"A position {counted(node.depth, 'move')} ahead" if node.depth else "The start"

    def _player(self, node: GameNode) -> str:
        if is_chance(node.state):
            return "chance"
        return {True: "MAX", False: "MIN", None: ""}[self._tree.is_max(node)]

    def _text(self, latest: Moment | None) -> str:
        if not (latest and latest.returns):
            return ""
        if latest.visit.value is not None:
            bound, number = self.value(latest.visit)
            return bound.symbol + _in_a_node(number)
        numbers = list(filter(is_number, parts_of(latest.visit.answer)))
        # Several are shown as they came. One alone would pass for the score.
        return ",".join(map(_in_a_node, numbers)) if len(numbers) > 1 else ""

    def draw(self, step: int, area: Area) -> list[Shape]:
        places, tree = self._whole or self._line_in_hand(step), self._tree
        margin, beside = area.x, 36 if tree.has_windows else 0
        area = Area(area.x + 52, area.y, area.width - 52 - beside, area.height - 8)
        top, deepest = (f(depth for _, depth in places.values()) for f in (min, max))
        gap = min(110, (area.height - 14) / (deepest - top + 0.75))
        points = {
            node: (area.x + share * area.width, area.y + 2 + (depth - top + 0.375) * gap)
            for node, (share, depth) in places.items()
        }
        spaces = _spaces(points)
        radii = {depth: min(21, gap * 0.36, space * 0.46) for depth, space in spaces.items()}
        shown = {
            node: point
            for node, point in points.items()
            if not node.parent or tree.latest(node.parent, step) or self._is_skipped(node, step)
        }
        players = defaultdict(set)
        for node, (_, y) in points.items():
            if _drawn_children(node):
                players[y].add(self._player(node))
        shapes = self._edges(step, shown, radii) + level_labels(margin, players)
        shapes += self._marks(step, shown, radii) + self._names(step, shown, radii, spaces)
        return shapes + self._windows(step, shown, radii, area.right + beside)

    def _in_hand(self, step: int) -> GameNode | None:
        return self._tree.moments[step].visit.node if step < len(self._tree.moments) else None

    def _names(
        self, step: int, points: Points, radii: dict[int, float], spaces: dict[int, float]
    ) -> list[Shape]:
        """Names go under leaves and left of other nodes. The node in hand always has its name."""
        shapes: list[Shape] = []
        now = self._in_hand(step)
        for node, (x, y) in points.items():
            radius, space = max(radii[node.depth], 13 if node is now else 0), spaces[node.depth]
            if not (node is now or space >= 18) or not (name := self.name(node)):
                continue
            name = f"→{name}" if name.isdigit() else name  # a bare number would look like a score
            width = text_width(name, 13)
            if self.is_whole and not _drawn_children(node):
                if width + 2 <= space or node is now:
                    shapes.append(Text(x, y + radius + 10, name, 13, GREY))
            elif width + 2 * radius + 6 <= space or node is now:
                right = x - radius * (1.25 if is_chance(node.state) else 1) - 3
                shapes += on_patch(Text(right, y, name, 13, INK, "right"), _PATCH)
        return shapes

    def _windows(
        self, step: int, points: Points, radii: dict[int, float], edge: float
    ) -> list[Shape]:
        """Alpha and beta beside each node that has them, if there is room or it is under way."""
        shapes: list[Shape] = []
        for node, (x, y) in points.items():
            if not (window := self.window(node, step)):
                continue
            left, width = x + radii[node.depth] + 3, max(text_width(text, 13) for text in window)
            beside = [other for other, level in points.values() if level == y and other > x]
            has_room = left + width < min(beside, default=inf) - radii[node.depth] - 14
            latest = self._tree.latest(node, step)
            now = self._in_hand(step)
            is_under_way = latest and not latest.returns and radii[node.depth] >= 9
            if (has_room and self.is_whole) or is_under_way or (now and node in now.line()[-2:]):
                left = min(left, edge + 4 - width)
                for text, drop in zip(window, (-7, 7)):
                    shapes += on_patch(Text(left, y + drop, text, 13, NOTE_COLOUR, "left"), _PATCH)
        return shapes

    def _edges(self, step: int, points: Points, radii: dict[int, float]) -> list[Shape]:
        """A node's edges of one style are one zigzag line, which is quicker to paint than many."""
        best = {node: self._tree.chosen_child(node, step) for node in points if node.children}
        fans: dict[tuple[GameNode, str, float], list[Point]] = defaultdict(list)
        labels: list[Shape] = []
        for node, (x, y) in points.items():
            if (parent := node.parent) and parent in points:
                style = self._edge(node, step, best[parent] is node, radii[node.depth] < 4)
                above_x, above_y = points[parent]
                ends = (above_x, above_y + radii[parent.depth]), (x, y - radii[node.depth])
                fans[parent, *style] += ends
                if is_chance(parent.state) and radii[node.depth] >= 9:
                    probability = asked(parent.state.probability, node.state)
                    labels += [] if probability is None else probability_label(*ends, probability)
        lines = [Line(fans[fan], *fan[1:]) for fan in sorted(fans, key=lambda fan: fan[2])]
        return [*lines, *labels]

    def _marks(self, step: int, points: Points, radii: dict[int, float]) -> list[Shape]:
        now = self._in_hand(step)
        specks: dict[str, list[Point]] = defaultdict(list)
        marks: list[Shape] = []
        # Left to right, so that values under tiny leaves go high and low in turn. The node in hand
        # comes last, so that it is on top.
        in_order = sorted(points, key=lambda node: (node is now, node.depth, points[node]))
        for number, node in enumerate(in_order):
            (x, y), latest = points[node], self._tree.latest(node, step)
            radius = max(radii[node.depth], 13 if node is now else 0)
            if radius < 4:
                specks[BLUE if latest else SKIPPED].append((x - SPECK / 2, y - radius))
                continue
            skipped = self._is_skipped(node, step)
            text, paint = self._text(latest), _paint(latest, skipped, node is now)
            marks += _mark(self._player(node), (x, y), radius, paint, "×" if skipped else text)
            if radius < 9 and not _drawn_children(node) and text:  # no room inside
                marks.append(Text(x, y + radius + 9 + 13 * (number % 2), text, 12))
        return [*(Squares(corners, SPECK, fill) for fill, corners in specks.items()), *marks]

    def _fits(self) -> bool:
        """Whether the tree is small, once skipped branches are grown as deep as the others."""
        deepest = max((moment.visit.node.depth for moment in self._tree.moments), default=0)
        level, leaves = [self._tree.root], 0
        for _ in range(min(deepest, MAX_LEVELS)):
            for node in level:
                if not node.steps:
                    with suppress(Exception):  # `neighbours` may fail where the search never asked
                        node.add_children(list(self._run.neighbours(node.state)))
            leaves += sum(not _drawn_children(node) for node in level)
            level = [child for node in level for child in _drawn_children(node)]
            if leaves + len(level) > MAX_LEAVES:
                return False
        return deepest < MAX_LEVELS

    def _line_in_hand(self, step: int) -> Points:
        """A row for each depth. At the end, the line is the one that both sides would play."""
        if now := self._in_hand(step):
            line = now.line()[-MAX_LEVELS + 1 :]
        else:
            line = [self._tree.root]
            while len(line) < MAX_LEVELS - 1 and (best := self._tree.chosen_child(line[-1], step)):
                line.append(best)
        places: Points = {line[0]: (0.5, line[0].depth)}
        for node in line:
            row = _drawn_children(node)
            width = min(1, len(row) / 9)
            for index, child in enumerate(row):
                places[child] = 0.5 + width * ((index + 0.5) / len(row) - 0.5), child.depth
        return places

    def _is_skipped(self, node: GameNode, step: int) -> bool:
        while node.parent and not self._tree.latest(node, step):
            node = node.parent
            if latest := self._tree.latest(node, step):
                return latest.returns
        return False

    def _edge(self, node: GameNode, step: int, is_best: bool, thin: bool) -> tuple[str, float]:
        latest = self._tree.latest(node, step)
        if not latest:
            return SKIPPED, 1.2
        if not latest.returns or step in node.steps:
            return ORANGE, 4
        if is_best:
            return BLUE, 2 if thin else 3.5
        return GREY, 1 if thin else 1.5


def _drawn_children(node: GameNode) -> list[GameNode]:
    """As a `game_tree` was typed, or else as `neighbours` gave them. A leaf shows none."""
    if node.steps and not any(child.steps for child in node.children):
        return []
    if getattr(node.state, "shows_utilities", False):
        return sorted(node.children, key=lambda child: child.state.route)
    return node.children


def _spaces(points: Points) -> dict[int, float]:
    """For each depth, the least distance between two nodes."""
    rows = defaultdict(list)
    for node, (x, _) in points.items():
        rows[node.depth].append(x)
    return {d: min((b - a for a, b in pairwise(sorted(xs))), default=inf) for d, xs in rows.items()}


def _in_a_node(number: float) -> str:
    """A third of 20 is 6.67 here, where there is little room, and 6.66667 in the caption."""
    is_endless = isinstance(number, float) and abs(number - round(number, 4)) > 1e-9
    if not is_endless:
        return written(number)
    return f"{number:.3g}" if abs(number) < 100 else f"{number:,.1f}"


def _paint(latest: Moment | None, skipped: bool, now: bool) -> tuple[str, str | None]:
    """A node's fill and outline."""
    if latest:
        return ORANGE if now else DONE if latest.returns else UNDER_WAY, INK
    return (SKIPPED, None) if skipped else (WHITE, GREY)


def _mark(
    player: str, at: Point, radius: float, paint: tuple[str, str | None], text: str
) -> list[Shape]:
    shapes = player_mark(player, at, radius, *paint)
    size = min(radius + 1, radius * 1.85 / text_width(text or " ", 1, bold=True))
    if text and (radius >= 9 or (size >= 8 and not paint[1])):
        shapes.append(Text(*at, text, max(size, 9), INK if paint[1] else GREY, bold=size > 12))
    return shapes
