"""What every game must do. Each game's tests call `check_contract` on a few starts."""

import copy
import random

import pytest

from puzzlekit import IllegalMove, ParseError
from puzzlekit.draw.still import picture
from puzzlekit.table.pictures import scene_of

NONSENSE = ["", "nonsense", "<b>", None, 3.5, object(), "9" * 5000]


def check_contract(start, parse, seed=0, steps=60):
    """Play at random. `parse` reads a state's text, with the options that `start` was made with."""
    chance, state, met = random.Random(seed), start, {}
    for _ in range(steps):
        text, code, moves = str(state), hash(state), list(state.moves())
        twin = parse(text)
        assert twin == state and hash(twin) == code and copy.deepcopy(state) == state
        assert list(twin.moves()) == moves == list(state.moves())
        assert len(set(map(str, moves))) == len(moves)
        for move in moves:
            assert state.after(move) == state.after(str(move)) == twin.after(move)
        met.update((str(move), move) for move in moves)
        _check_refusals(state, moves, met, chance)
        assert (str(state), hash(state)) == (text, code)
        if not moves:
            break
        state = state.after(chance.choice(moves))
    assert len(picture(scene_of(state), 0.5).getcolors(1 << 24)) > 2
    assert state._repr_mimebundle_()["text/plain"] == str(state)


def _check_refusals(state, moves, met, chance):
    for nonsense in NONSENSE:
        with pytest.raises(IllegalMove, match=r"\w+ \w+ \w+"):
            state.after(nonsense)
    children = [state.after(move) for move in moves]
    for notation in chance.sample(sorted(met), min(len(met), 8)):
        try:
            child = state.after(notation)
        except IllegalMove:
            assert notation not in map(str, moves)
        else:  # another way to write a legal move, at most
            assert child in children


def check_any_text(parse, samples, seed=0, tries=1500):
    """Damage good texts at random: each must give a state that reads back, or a ParseError."""
    chance = random.Random(seed)
    alphabet = "".join(samples) + " \t\r\n,;/|#-.0129<>^v*[]()\"'：，　Ａ１父²٣\x00\ud800"
    for _ in range(tries):
        text = list(chance.choice(samples))
        for _ in range(chance.choice([1, 1, 2, 5, 30])):
            at = chance.randrange(len(text) + 1)
            text[at : at + chance.choice([0, 1, 1, 4])] = chance.choices(
                alphabet, k=chance.randrange(3)
            )
        try:
            state = parse("".join(text))
        except ParseError as error:
            assert len(str(error).split()) >= 4
        else:
            assert str(parse(str(state))) == str(state), repr("".join(text))
    with pytest.raises(ParseError, match="100 KB"):
        parse(samples[0] + " " * 100_001)
