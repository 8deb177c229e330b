"""The rasteriser with perspective: a small WebGL, as Illinois's CS 418 sets it."""
