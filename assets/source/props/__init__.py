"""The scenery of the built-in maps. `python -m props [NAME ...]` writes it to maps/props.

A prop stands on its origin and faces +Z, unless it says that it is modelled in place.
"""

# Blender provides `bmesh` and `mathutils` only once `bpy` has been imported.
import bpy  # noqa: F401
