"""The one live board, and the three widgets built on it: play, replay and watch."""
