"""Read the calls of a search for two players as a tree. This is pure, as `explain` is.

A call's node is the argument that its function passes on to `neighbours` or `value`. A call whose
node is a child of the position in hand is a visit to that child.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from math import inf
from types import CodeType
from typing import Any

from puzzlekit.search.two_players import is_chance
from puzzlekit.watching.copies import is_number
from puzzlekit.watching.value_calls import CallEvent, Entered, Returned, Valued, Variables

Window = tuple[float, float]  # alpha and beta


class Convention(Enum):
    """Whose point of view a function's numbers take."""

    NEGAMAX = auto()  # that of the side to move
    MAX_FIRST = auto()  # MAX's throughout, and MAX begins
    MIN_FIRST = auto()


class Bound(Enum):
    """What a returned number says of a position's worth. After a cut-off it is only a bound."""

    EXACT = "", ""
    AT_MOST = "≤", "at most "
    AT_LEAST = "≥", "at least "

    def __init__(self, symbol: str, words: str) -> None:
        self.symbol, self.words = symbol, words


@dataclass(eq=False, slots=True)
class GameNode:
    state: Any
    parent: "GameNode | None" = None
    depth: int = 0
    turns: int = 0  # the moves above it. Luck takes no turn
    children: "list[GameNode]" = field(default_factory=list)
    steps: list[int] = field(default_factory=list)  # at which it is entered, or returns

    def add_children(self, states: list[Any]) -> None:
        depth, turns = self.depth + 1, self.turns + (not is_chance(self.state))
        self.children = self.children or [GameNode(state, self, depth, turns) for state in states]

    def line(self) -> "list[GameNode]":
        """From the root to here."""
        line = [self]
        while line[-1].parent:
            line.append(line[-1].parent)
        return line[::-1]


@dataclass(eq=False, slots=True)
class Visit:
    node: GameNode
    code: CodeType | None  # None for a look at `value`
    caller: "Visit | None"
    arguments: Variables
    visits: "list[Visit]" = field(default_factory=list)  # to its children
    has_expanded: bool = False
    worth: Any = None  # what `value` said of its node
    answer: Any = None  # as it came
    worked_out: Any = None  # the same, or at the root the answer of a helper that tried its moves
    value: Any = None  # the score in that
    # What the leaves that it looked at prove of its worth to MAX: no less, and no more.
    low: float = -inf
    high: float = inf


@dataclass(slots=True)
class Moment:
    """A step of the picture: a visit begins, or it returns."""

    visit: Visit
    returns: bool
    variables: Variables
    callers_window: Window | None = None


def window_in(variables: Variables) -> Window | None:
    for alpha, beta in ("alpha", "beta"), ("α", "β"):
        if alpha in variables and beta in variables:
            return variables[alpha], variables[beta]
    return None


class GameTree:
    def __init__(self, start: Any, events: Sequence[CallEvent], has_own_value: bool) -> None:
        builder = _Builder(start, events)
        self.root, self.undrawn = builder.root, builder.undrawn
        self.moments = _without_peeks(builder.moments)
        kept = {moment.visit for moment in self.moments}
        for number, moment in enumerate(self.moments):
            moment.visit.node.steps.append(number)
            moment.visit.visits = [visit for visit in moment.visit.visits if visit in kept]
        self.returned = [moment.visit for moment in self.moments if moment.returns]
        self.has_windows = any(window_in(moment.variables) for moment in self.moments[:3])
        self.has_utilities = getattr(start, "shows_utilities", False)  # it is a `game_tree`
        _read_scores(self.returned)
        self.convention = self._convention(has_own_value)
        self._prove_bounds()

    def is_max(self, node: GameNode) -> bool | None:
        """Whether it is MAX's turn. None if nothing says so."""
        if self.convention in (Convention.MAX_FIRST, Convention.MIN_FIRST):
            return node.turns % 2 == (self.convention is Convention.MIN_FIRST)
        if self.has_utilities:
            return node.state.is_max
        return node.turns % 2 == 0 if self.convention else None

    def sign(self, node: GameNode) -> int:
        """What turns a number at this node into MAX's point of view."""
        return -1 if self.convention is Convention.NEGAMAX and not self.is_max(node) else 1

    def _convention(self, has_own_value: bool) -> Convention | None:
        """The convention that explains every choice. None if none does, or two do as well."""
        choices = [v for v in self.returned if v.visits and not is_chance(v.node.state)]
        wrapper = choices.pop() if choices and _is_wrapper(choices[-1], self.returned) else None
        choices = list(filter(_has_scores, choices))
        possible = [each for each in Convention if all(_explains(each, v) for v in choices)]
        if wrapper:  # its number may be a move, unless it is the best of its children's scores
            candidates = (possible or Convention) if _has_scores(wrapper) else ()
            agreeing = [each for each in candidates if _explains(each, wrapper)]
            if not agreeing:
                wrapper.value = None
            elif possible:
                possible, choices = agreeing, [*choices, wrapper]
        votes = {each: sum(v.value == _best(each, v) for v in choices) for each in possible}
        best = [each for each in votes if 0 < votes[each] == max(votes.values())]
        if not best or (len(best) > 1 and Convention.NEGAMAX in best and not has_own_value):
            return None
        is_min_first = self.has_utilities and not self.root.state.is_max
        return best[-1] if is_min_first and Convention.NEGAMAX not in best else best[0]

    def _prove_bounds(self) -> None:
        """Minimax on intervals, where a child that was skipped could be worth anything."""
        for visit in self.returned if self.convention else ():
            node = visit.node
            latest = {child.node: (child.low, child.high) for child in visit.visits}
            lows, highs = zip(*[latest.get(c, (-inf, inf)) for c in node.children] or [(0, 0)])
            if latest and not is_chance(node.state):
                best = max if self.is_max(node) else min
                visit.low, visit.high = best(lows), best(highs)
            elif visit.value is not None and (not latest or lows == highs):
                visit.low = visit.high = visit.value * self.sign(node)

    def bound(self, visit: Visit, sign: int = 1) -> Bound:
        """Of the number that a visit returned, times `sign`."""
        if not self.convention or visit.value is None:
            return Bound.EXACT
        to_max = self.sign(visit.node)
        for_max = visit.value * to_max
        if visit.low == visit.high and (visit.low == for_max or not self.has_windows):
            return Bound.EXACT
        if visit.high <= for_max:
            return Bound.AT_MOST if to_max == sign else Bound.AT_LEAST
        if visit.low >= for_max:
            return Bound.AT_LEAST if to_max == sign else Bound.AT_MOST
        return Bound.EXACT

    def window(self, node: GameNode, step: int) -> Window | None:
        """A node's alpha and beta, as they last stood up to a step."""
        latest = self.latest(node, step)
        if not (latest and latest.visit.visits):
            return None
        if not latest.returns:
            starts = [n for child in node.children for n in child.steps if n <= step]
            if starts and self.moments[max(starts)].visit.caller is latest.visit:
                return self.moments[max(starts)].callers_window
        return window_in(latest.variables)

    def latest(self, node: GameNode, step: int) -> Moment | None:
        """What last happened to a node, up to a step."""
        count = bisect_right(node.steps, step)
        return self.moments[node.steps[count - 1]] if count else None

    def chosen_child(self, node: GameNode, step: int) -> GameNode | None:
        """The first child whose value the node took. An average comes from no one child."""
        latest = self.latest(node, step)
        if not (self.convention and latest and latest.returns) or is_chance(node.state):
            return None
        turn = -1 if self.convention is Convention.NEGAMAX else 1
        scored = (child for child in latest.visit.visits if child.value is not None)
        return next((v.node for v in scored if turn * v.value == latest.visit.value), None)


def _best(convention: Convention, visit: Visit) -> float:
    values = [child.value for child in visit.visits]
    if convention is Convention.NEGAMAX:
        return -min(values)
    is_max = visit.node.turns % 2 == (convention is Convention.MIN_FIRST)
    return max(values) if is_max else min(values)


def _explains(convention: Convention, visit: Visit) -> bool:
    """Some forms of alpha-beta return the alpha or beta that they were given, and not the best."""
    given = window_in(visit.arguments) or [n for n in visit.arguments.values() if is_number(n)]
    return visit.value == _best(convention, visit) or (len(given) > 1 and visit.value in given)


def _has_scores(visit: Visit) -> bool:
    return all(each.value is not None for each in [visit, *visit.visits])


def _is_wrapper(visit: Visit, visits: Sequence[Visit]) -> bool:
    """Whether it is the root's call, of a function that is called nowhere else."""
    return visit.caller is None and all(v is visit or v.code is not visit.code for v in visits)


def parts_of(answer: Any) -> Sequence[Any]:
    if isinstance(answer, dict):
        return list(answer.values())
    return answer if isinstance(answer, tuple | list) else ()


def _has_number(answer: Any) -> bool:
    return is_number(answer) or any(map(is_number, parts_of(answer)))


def _read_scores(visits: Sequence[Visit]) -> None:
    """Give each visit the score in its answer, if that can be told.

    In (2, 5) either number may be the move. The score's place is the only one that always has a
    number, or else the only one that has, at every leaf, what `value` said there. The root may
    answer in a form of its own, so the calls below it are first read without it.
    """
    for visit in visits:
        visit.value = visit.worked_out if is_number(visit.worked_out) else None
    answers = {visit: parts for visit in visits if (parts := parts_of(visit.worked_out))}
    for group in [visit for visit in answers if visit.caller], list(answers):
        columns = [c for c in zip(*(answers[v] for v in group)) if all(map(is_number, c))]
        leaves = {n: v.worth for n, v in enumerate(group) if not v.visits and is_number(v.worth)}
        if len(columns) > 1:
            columns = [c for c in columns if all(abs(c[n]) == abs(leaves[n]) for n in leaves)]
        for visit, score in zip(group, columns[0] if len(columns) == 1 else ()):
            visit.value = score


def _node_parameters(events: Sequence[CallEvent]) -> dict[CodeType, str]:
    """For each function, the parameter that it most often passed on, itself or through helpers.

    Not just any that it once passed: where states are numbers, a depth of 2 is the state 2.
    """
    votes: dict[CodeType, Counter[str]] = defaultdict(Counter)
    calls: list[Entered] = []
    for event in events:
        if isinstance(event, Entered):
            calls.append(event)
        elif isinstance(event, Returned):
            calls.pop()
        else:
            for call in reversed(calls):
                names = [name for name, given in call.arguments.items() if given is event.state]
                if not names:
                    break
                votes[call.code].update(names)
    return {code: names.most_common(1)[0][0] for code, names in votes.items()}


class _Builder:
    def __init__(self, start: Any, events: Sequence[CallEvent]) -> None:
        self.root = GameNode(start)
        self.moments: list[Moment] = []
        self.undrawn = 0  # expansions that were no part of the recursion
        self._parameters = _node_parameters(events)
        self._in_hand: Visit | None = None
        self._calls: list[Visit | int] = []  # for a helper, how many children had been visited
        self._beginnings: dict[Visit, Moment] = {}
        self._helpers: dict[tuple[Visit, int], Returned] = {}  # by a root, and its visits by then
        for event in events:
            if isinstance(event, Entered):
                self._enter(event)
            elif isinstance(event, Returned):
                self._leave(event)
            elif isinstance(event, Valued):
                self._look(event)
            elif self._in_hand and self._in_hand.node.state == event.state:
                self._in_hand.node.add_children(event.children)
                self._in_hand.has_expanded = True
            else:
                self.undrawn += 1

    def _enter(self, call: Entered) -> None:
        if call.code in self._parameters:
            states = [call.arguments[self._parameters[call.code]]]
        else:  # it may be a leaf's function, which works out a score for itself
            states = [v for n, v in call.arguments.items() if n != "self" and not is_number(v)]
        numbers = {n: v for n, v in call.arguments.items() if isinstance(v, int | float)}
        node = self._node_among(states, call.code)
        if node:
            self._calls.append(self._begin(node, call.code, numbers, call.callers_variables))
            return
        self._calls.append(len(self._in_hand.visits) if self._in_hand else 0)
        if self._in_hand and not self._in_hand.visits and window_in(numbers):
            # A wrapper has passed its position on, to the function that has alpha and beta.
            self._beginnings[self._in_hand].variables = self._in_hand.arguments = numbers

    def _begin(
        self, node: GameNode, code: CodeType | None, arguments: Variables, callers: Variables
    ) -> Visit:
        visit = Visit(node, code, self._in_hand, arguments)
        if self._in_hand:
            self._in_hand.visits.append(visit)
        self._in_hand = visit
        self._beginnings[visit] = Moment(visit, False, arguments, window_in(callers))
        self.moments.append(self._beginnings[visit])
        return visit

    def _leave(self, event: Returned) -> None:
        call, in_hand = self._calls.pop(), self._in_hand
        if isinstance(call, Visit):
            self._end(call, event)
        elif in_hand and in_hand.caller is None and len(in_hand.visits) > call + 1:
            self._helpers[in_hand, len(in_hand.visits)] = event

    def _end(self, visit: Visit, event: Returned) -> None:
        # A root that left its last moves to a helper is shown with that helper's score and window.
        helper = self._helpers.get((visit, len(visit.visits)), event)
        visit.answer, self._in_hand = event.answer, visit.caller
        visit.worked_out = helper.answer if _has_number(helper.answer) else event.answer
        variables = event.variables if helper is event else helper.variables | event.variables
        if not event.failed:
            callers_window = self._beginnings[visit].callers_window
            self.moments.append(Moment(visit, True, variables, callers_window))

    def _look(self, event: Valued) -> None:
        if node := self._node_among([event.state], None):
            visit = self._begin(node, None, {}, event.variables)
            visit.worth = event.worth
            self._end(visit, Returned(event.worth, event.variables, failed=False))
        elif self._in_hand and self._in_hand.node.state is event.state:
            self._in_hand.worth = event.worth

    def _node_among(self, states: list[Any], code: CodeType | None) -> GameNode | None:
        caller = self._in_hand
        if caller is None:
            return self.root if any(state is self.root.state for state in states) else None
        for state in states:
            if state is caller.node.state and code is not caller.code:  # it was passed to a helper
                return None
            alike = [node for node in caller.node.children if type(node.state) is type(state)]
            same = [node for node in alike if node.state is state]
            if equal := same or [node for node in alike if node.state == state]:
                done = [visit.node for visit in caller.visits if visit.code is code]
                return min(equal, key=done.count)  # of equal children, the one visited least
        return None


def _without_peeks(moments: list[Moment]) -> list[Moment]:
    """Leave out calls that only peek at a child, to sort the moves or to ask if the game is over.

    The search proper is whichever functions go on to visit children. A leaf takes one step.
    """
    searching = {moment.visit.code for moment in moments if moment.visit.visits}
    searched = {moment.visit.caller for moment in moments if moment.visit.code in searching}
    returned = {moment.visit for moment in moments if moment.returns}

    def is_kept(moment: Moment) -> bool:
        visit = moment.visit
        if not moment.returns and not visit.visits and visit in returned:
            return False
        if visit.code in searching or visit.caller is None:
            return True
        return visit.caller not in searched and _has_number(visit.answer)

    return list(filter(is_kept, moments))
