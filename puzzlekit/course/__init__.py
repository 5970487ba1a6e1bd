"""Exercises, checks and hints; copying, exporting and grading notebooks."""

from puzzlekit.course.catalogue import add_exercise
from puzzlekit.course.exercise import Case, Exercise, Mistake
from puzzlekit.course.figures import shipped

__all__ = ["Case", "Exercise", "Mistake", "add_exercise", "shipped"]
