"""Wrong answers with the message that each must draw, and right ones written another way."""

from math import inf, isqrt

import pytest

from puzzlekit import othello
from puzzlekit.course import shipped
from tests.course.answers import assert_draws, assert_passes, solution_with

ON_A_PASS = """        if len(options) == 1 and child.cells == start.cells:
            score = -score
        if score > best:"""
STORE = "(best if best > alpha else low, best if best < beta else high)"

PLANTED = [
    ("next_turn", [("mover if can_move(mover) else None", "None")], "one side is stuck"),
    ("next_turn", [("mover if can_move(mover) else None", "mover")], "game is over"),
    ("next_turn", [("if can_move(other)", "if True")], "must pass"),
    ("flips", [("get((row, col)) == me", 'get((row, col)) in (me, "-")')], "up to an empty square"),
    ("flips", [("get((row, col)) == me", "get((row, col), me) == me")], "meets the edge"),
    ("flips", [("get((row, col))", "get(divmod(row * size + col, size))")], "round the edge"),
    ("flips", [("while discs", "if discs")], "flips too"),
    ("flips", [("return found", "return found + [cell]")], "placed, not flipped"),
    ("flips", [("return found", "return found * 2")], "listed twice"),
    ("flips", [("return found", "return len(found)")], "should return a list"),
    ("legal_bits", [(" & 0x7E7E7E7E7E7E7E7E", "")], "wrap round"),
    ("legal_bits", [("(on << step | ", "(mine << step | on << step | ")], "flips nothing"),
    ("legal_bits", [(") & empty", ")")], "is taken"),
    ("legal_bits", [(" & (2**64 - 1)", "")], "beyond the board"),
    ("legal_bits", [("range(5)", "range(4)")], "is missing"),
    ("negamax", [("-negamax", "negamax")], "Turn its sign"),
    ("negamax", [("        if score > best:", ON_A_PASS)], "not turned on a pass"),
    ("negamax", [("depth - 1", "depth")], "too far ahead"),
    ("negamax", [("if not options", "if depth == 0")], "end of the game"),
    ("negamax", [("= score, child", "= score, options[0]")], "does not earn it"),
    ("negamax", [("= score, child", "= score, start")], "one move from the start"),
    ("negamax", [("value(start), None", "value(start), start")], "best child is None"),
    ("negamax", [("return best, best_child", "return best")], "Return a pair"),
    ("cut_off", [("break", "pass")], "nothing is pruned"),
    ("cut_off", [("alpha = max(alpha, best)", "pass")], "nothing is pruned"),
    ("cut_off", [("-beta, -alpha)", "-1e9, -alpha)")], "Hand both bounds down"),
    ("cut_off", [("-beta, -alpha)", "-alpha, -beta)")], "check the child's bounds"),
    ("with_table", [(STORE, "(best, best)")], "bound is cached as a value"),
    ("with_table", [("best if best > alpha else low", "best")], "bound is cached as a value"),
    ("with_table", [("best if best < beta else high", "best")], "bound is cached as a value"),
    ("with_table", [(STORE, "(low, high)")], "Store bounds too"),
    ("with_table", [("-beta, -max(alpha, best)", "alpha, beta")], "nothing is pruned"),
    ("with_table", [("-with_table", "with_table")], "Check the alpha-beta first"),
    ("anchored", [("strip", "lstrip")], "two corners"),
    ("anchored", [("edge.strip(me)", 'edge.replace(me, "")')], "unbroken line"),
    ("evaluate", [("position.turn", '"X"')], "for one colour"),
    ("evaluate", [("return total", "return -total")], "should score higher"),
    ("evaluate", [("return total", "return position.value()")], "needs 65%"),
    ("evaluate", [("return total", 'return float("nan")')], "not nan"),
]


@pytest.mark.parametrize(("name", "changes", "words"), PLANTED)
def test_a_planted_mistake_is_named(name, changes, words):
    assert_draws(solution_with(name, *changes), name, words)


def next_turn(mover, can_move):
    return next(filter(can_move, "OX" if mover == "X" else "XO"), None)


def flips(board, cell, me):
    size, found = isqrt(len(board)), set()
    for offset in (1, size - 1, size, size + 1, -1, 1 - size, -size, -size - 1):
        at, run = cell, set()
        while 0 <= at + offset < len(board) and abs((at + offset) % size - at % size) < 2:
            at += offset
            if board[at] in (me, "-"):
                found |= run if board[at] == me else set()
                break
            run.add(at)
    return found


def legal_bits(mine, theirs):
    board = "".join("X" if mine >> i & 1 else "O" if theirs >> i & 1 else "-" for i in range(64))
    return sum(1 << i for i in range(64) if board[i] == "-" and flips(board, i, "X"))


def negamax(start, neighbours, value, depth):
    if not neighbours(start) or depth == 0:
        return [value(start), None]
    scores = {c: -negamax(c, neighbours, value, depth - 1)[0] for c in reversed(neighbours(start))}
    return [max(scores.values()), max(scores, key=scores.get)]


def cut_off(start, neighbours, value, depth, alpha=-inf, beta=inf):
    """Never returns a score outside its bounds."""
    if not neighbours(start) or depth == 0:
        return value(start), None
    choice = None
    for child in neighbours(start):
        score = -cut_off(child, neighbours, value, depth - 1, -beta, -alpha)[0]
        if score >= beta:
            return beta, child
        if score > alpha:
            alpha, choice = score, child
    return alpha, choice


def with_table(start, neighbours, value, alpha, beta, table):
    """Stores one score, with a note of its kind."""
    kind, score = table.get(start, ("", 0))
    if kind == "exact" or (kind == "low" and score >= beta) or (kind == "high" and score <= alpha):
        return score
    if not (options := neighbours(start)):
        return value(start)
    given, best = alpha, -inf
    for child in options:
        best = max(best, -with_table(child, neighbours, value, -beta, -alpha, table))
        if (alpha := max(alpha, best)) >= beta:
            break
    table[start] = "high" if best <= given else "low" if best >= beta else "exact", best
    return best


def anchored(edge, me):
    ends = [next((i for i, disc in enumerate(e) if disc != me), len(e)) for e in (edge, edge[::-1])]
    return min(sum(ends), len(edge))


def evaluate(position):
    """Other weights, and mobility too."""
    half = [[60, -12, 8, 5], [-12, -30, -3, -3], [8, -3, 1, 0], [5, -3, 0, 0]]
    weights = [weight for row in half + half[::-1] for weight in row + row[::-1]]
    sign, moves = {position.turn: 1, "-": 0}, position.moves()
    offered = sum(move[0] in "ah" and move[1] in "18" for move in moves)
    held = sum(weight * sign.get(disc, -1) for weight, disc in zip(weights, position.cells))
    return held + 50 * offered + len(moves) / 2


@pytest.mark.parametrize(
    "answer", [next_turn, flips, legal_bits, negamax, cut_off, with_table, anchored, evaluate]
)
def test_a_right_answer_passes_however_it_is_written(answer):
    assert_passes(answer, answer.__name__)
    assert_passes(solution_with(answer.__name__), answer.__name__)


def test_the_shipped_tournament_is_what_the_players_play_today():
    """Only the games between the quick players are played again."""
    games = shipped("othello_tournament")
    assert len(games) == 200
    for game in othello.tournament(["random", "greedy", "squares"], 20).games:
        del game["transcript"]
        assert game in games
