"""Tournaments for any game for two: the referee, other people's players, and the standings."""
