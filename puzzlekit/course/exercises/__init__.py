"""The course's exercises. Each module lists its own as `EXERCISES`."""
