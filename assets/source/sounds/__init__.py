"""Synthesises the game's effects and its two loops."""
