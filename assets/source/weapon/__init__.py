"""The Kestrel and the hands that hold it. The line of its sights is the Z axis."""
