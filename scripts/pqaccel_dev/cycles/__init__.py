"""Counts each design's cycles in timed C simulation, and projects what a card of it gives."""
