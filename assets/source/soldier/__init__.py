"""The player as others see them. The skin stays within 2.5 cm of the hitboxes in every pose."""
