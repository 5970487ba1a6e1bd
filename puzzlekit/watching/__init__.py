"""Record a search function as it runs, and draw any step of it. Knows no game and no widget."""
