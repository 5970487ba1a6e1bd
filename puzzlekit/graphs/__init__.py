"""The problems that are worked by hand: small graphs with names and costs, and trees of numbers."""

from puzzlekit.graphs.maps import romania
from puzzlekit.graphs.rules import chance, cost, game_tree, h
from puzzlekit.graphs.text import parse

__all__ = ["chance", "cost", "game_tree", "h", "parse", "romania"]
