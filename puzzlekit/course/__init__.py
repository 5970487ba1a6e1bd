"""Exercises, checks and hints; copying, exporting and grading notebooks."""
