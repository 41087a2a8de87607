"""The weapons and the hands that hold them. The line of a weapon's sights is the Z axis."""
