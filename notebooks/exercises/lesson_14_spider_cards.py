"""The exercises of lesson 14, on Spider's cards as the lesson stores them: lists in a dict."""

from collections.abc import Iterator
from random import Random
from typing import Any

from puzzlekit.course import Case, Exercise, Function, Mistake, generated
from puzzlekit.spider.rules import COLUMNS, KING, Column, Game, Move

from .spider_games import Cards, game_of, random_cards, random_column, random_stock, written

Card = tuple[int, str]
Table = dict[str, list[Any]]  # "columns" of cards, how many of each are "hidden", and the "stock"
Note = dict[str, Any]


def plain(cards: Cards) -> list[Card]:
    return [(rank, suit) for rank, suit in cards]


def table_of(game: Game) -> Table:
    return {
        "columns": [plain(down + up) for down, up in game.columns],
        "hidden": [len(down) for down, _ in game.columns],
        "stock": [plain(row) for row in game.stock],
    }


# movable_run


def movable_run(column: list[Card], hidden: int) -> list[Card]:
    run: list[Card] = []
    for rank, suit in reversed(column[hidden:]):
        if run and (rank - 1, suit) != run[0]:
            break
        run.insert(0, (rank, suit))
    return run


def _run_case(column: Column) -> Case:
    arguments = plain(column.down + column.up), len(column.down)
    return Case(arguments, plain(column.run), game_of([column]))


def run_cases() -> Iterator[Case]:
    texts = "| 7S, | 8S 7S, | 3S 7S, | 6S 7S, | 8H 7S, 8S | 7S, |, | 7S 7S, | AS KS"
    yield from (_run_case(written(text).columns[0]) for text in texts.split(", "))
    yield from generated(lambda *a: _run_case(random_column(*a)), range(2, 13), each=50)
    yield _run_case(written("2D | 4C QS JS TS 9S 8S 7S 6S 5S 4S 3S 2S AS").columns[0])
    yield _run_case(written(f"2D 3D 4D 5D 6D | {'9C ' * 20}8H 7H 6H").columns[0])


def shrink_column(case: Case) -> Iterator[Case]:
    down, up = case.board.columns[0]
    yield from (_run_case(Column(down[:at] + down[at + 1 :], up)) for at in range(len(down)))
    if len(up) > 1:
        yield from (_run_case(Column(down, up[:at] + up[at + 1 :])) for at in range(len(up)))


def _ignores_suits(column: list[Card], hidden: int) -> list[Card]:
    return column[-len(movable_run([(rank, "S") for rank, _ in column], hidden)) :]


def _ignores_ranks(column: list[Card], hidden: int) -> list[Card]:
    descending = [(-place, suit) for place, (_, suit) in enumerate(column)]
    return column[-len(movable_run(descending, hidden)) :]


MOVABLE_RUN = Exercise(
    "movable_run",
    movable_run,
    run_cases,
    hints=(
        "The run always ends with the column's last card. Start there, and work backwards.",
        "A card joins the run if it is face up, in the same suit, and one rank higher than the "
        "card that covers it. The first card that fails ends the search.",
        "Start with `run = []`, and loop over `reversed(column[hidden:])`. If `run` has cards and "
        "this one does not belong in front of `run[0]`, break. Otherwise insert it at the front.",
    ),
    tried="columns, of up to 28 cards",
    mistakes={
        "It counts face-down cards. The first `hidden` cards cannot move.": (
            lambda column, hidden: movable_run(column, 0)
        ),
        "It lets a run cross suits. Cards move together only in one suit.": _ignores_suits,
        "It ignores ranks. Each card is exactly one below the card before it.": _ignores_ranks,
        "The run is reversed. Keep the column's order, with the highest card first.": (
            lambda column, hidden: movable_run(column, hidden)[::-1]
        ),
        "It never takes more than the last card.": lambda column, hidden: column[-1:],
    },
    shrink=shrink_column,
    rules=("Do not change `column`.",),
)


# take_back


def take_back(table: Table, note: Note) -> Table:
    from copy import deepcopy

    table = deepcopy(table)
    source, target, count = note["move"]
    columns = table["columns"]
    for index in note["turned"]:
        table["hidden"][index] += 1
    columns[target] += note["removed"]  # first, since the cards that moved are the end of this run
    columns[source] += columns[target][-count:]
    del columns[target][-count:]
    return table


def _move_case(before: Game, move: Move) -> Case:
    after, landed = before.after(move), before.landed(move)
    removed = landed[move.target].run if after.finished != before.finished else ()
    turned = [i for i in sorted(landed) if len(after.columns[i].down) < len(before.columns[i].down)]
    note = {"move": tuple(move), "removed": plain(removed), "turned": turned}
    return Case((table_of(after), note), table_of(before), after, f"taking back {note}")


def _random_move_case(random: Random, size: int) -> Case:
    """A move that may empty a column, fill one, finish a run, and turn a card in either column."""
    suit, low = random.choice("SHCD"), random.choice([1, 1, random.randint(1, 9)])
    ladder = written("| " + " ".join(rank + suit for rank in "KQJT98765432A")).columns[0].up
    end = KING + 1 - low
    start = end - random.randint(1, 3)
    kept = ladder[random.choice([0, 0, start - 1, start]) : start]
    columns = [random_column(random, random.randrange(size)) for _ in range(COLUMNS)]
    source, target = random.sample(range(COLUMNS), 2)
    for index, cards in (source, ladder[start:end]), (target, kept):
        down, up = (random_cards(random, random.choice([0, 0, 1, 2])) for _ in range(2))
        columns[index] = Column(down, up + cards) if cards else Column((), ())
    game = game_of(columns, random_stock(random, random.randrange(size)))
    return _move_case(game, Move(source, target, end - start))


def take_back_cases() -> Iterator[Case]:
    king_to_three = "KS QS JS TS 9S 8S 7S 6S 5S 4S 3S"
    yield _move_case(written("| 7S", "| 9D 8H"), Move(0, 1, 1))
    yield _move_case(written("| 2C 7S 6S", "| 8H"), Move(0, 1, 2))
    yield _move_case(written("4D QC | 7S", "| 8H"), Move(0, 1, 1))
    yield _move_case(written("| 5D AS", f"| 9H {king_to_three} 2S"), Move(0, 1, 1))
    yield _move_case(written("| 2S AS", f"4C | {king_to_three}"), Move(0, 1, 2))
    yield from generated(_random_move_case, (1, 2, 4), each=70)


def judge_table(function: Function, case: Case) -> None:
    table, before = function(*case.arguments), case.expected
    if not isinstance(table, dict) or table.keys() != before.keys():
        raise Mistake("Return the whole table: a dict of its columns, hidden counts and stock.")
    if len(table["columns"]) != COLUMNS:
        raise Mistake(f"The table has {len(table['columns'])} columns, and should have {COLUMNS}.")
    for index, (found, wanted) in enumerate(zip(table["columns"], before["columns"])):
        if list(found) != wanted:
            raise Mistake(f"`columns[{index}]` came back as {found}.", f"{wanted} in that column")
    if list(table["hidden"]) != before["hidden"]:
        raise Mistake(
            f"`hidden` came back as {table['hidden']}.", f"{before['hidden']} for `hidden`"
        )
    if [list(row) for row in table["stock"]] != before["stock"]:
        raise Mistake(f"`stock` came back as {table['stock']}.", f"{before['stock']} for `stock`")


TAKE_BACK = Exercise(
    "take_back",
    take_back,
    take_back_cases,
    hints=(
        "A move does up to three things, one after another. Undo them in the opposite order.",
        "Turn the cards face down again, put the removed run back on the target column, and only "
        "then carry the moved cards home.",
        "Copy the table with `deepcopy`. Add 1 to `hidden[index]` for each index in "
        '`note["turned"]`. Add `note["removed"]` to the target column. Then move its last '
        "`count` cards to the source.",
    ),
    tried="moves, some of which turn cards or finish a run",
    judge=judge_table,
    mistakes={
        "It never turns a card face down again.": (
            lambda table, note: take_back(table, note | {"turned": []})
        ),
        "It turns a card back only in the source column. A run that leaves can uncover one in "
        "the target too.": lambda table, note: take_back(
            table, note | {"turned": [i for i in note["turned"] if i == note["move"][0]]}
        ),
        "It never puts back the run that was removed.": (
            lambda table, note: take_back(table, note | {"removed": []})
        ),
    },
    rules=("Work on a `deepcopy` of the table, and return it.",),
    may_change=("note",),
)


# after_deal


def after_deal(table: Table) -> Table:
    row, *later_rows = table["stock"]
    columns = [column + [card] for column, card in zip(table["columns"], row)]
    return {"columns": columns, "hidden": table["hidden"], "stock": later_rows}


def with_a_shallow_copy(table: Table) -> Table:
    new = dict(table)
    row = new["stock"].pop(0)
    for column, card in zip(new["columns"], row):
        column.append(card)
    return new


def _deal_case(random: Random, size: int) -> Case:
    columns = [random_column(random, random.randint(1, size)) for _ in range(COLUMNS)]
    game = game_of(columns, random_stock(random, random.randint(1, size)))
    return Case((table_of(game),), table_of(game.after("deal")), game, "a deal on this table")


AFTER_DEAL = Exercise(
    "after_deal",
    after_deal,
    lambda: generated(_deal_case, (1, 2, 3, 5), each=15),
    hints=(
        "`dict(table)` makes a new dict, but its values are the same lists as before.",
        "`pop` and `append` change those shared lists. Either copy the lists too, or build new "
        "ones and change nothing.",
        "The shortest fix is `new = deepcopy(table)`, after `from copy import deepcopy`.",
    ),
    tried="tables",
    judge=judge_table,
    starter=with_a_shallow_copy,
    rules=("Do not change `table`.",),
)

EXERCISES = [MOVABLE_RUN, TAKE_BACK, AFTER_DEAL]
