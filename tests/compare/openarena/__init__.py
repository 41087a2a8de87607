"""Measures Debian's OpenArena dedicated server under real UDP clients."""


class RunError(Exception):
    """The run cannot start or go on, for a reason that the user should read."""
