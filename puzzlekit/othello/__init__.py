"""Othello, or Reversi: trap a line of the other side's discs, and they turn to your colour."""

from puzzlekit.othello.counting import perft
from puzzlekit.othello.matches import Standings, tournament
from puzzlekit.othello.opponents import players
from puzzlekit.othello.rules import new
from puzzlekit.othello.solver import solve
from puzzlekit.othello.squares import plot_squares
from puzzlekit.othello.text import parse

__all__ = ["Standings", "new", "parse", "perft", "players", "plot_squares", "solve", "tournament"]
