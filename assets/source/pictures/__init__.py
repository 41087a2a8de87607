"""Draws the particle atlas, the toon ramp and the targets' faces."""
