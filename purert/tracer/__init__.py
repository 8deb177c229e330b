"""The ray tracer that draws pictures: the quick search for hits, and the steps of shading."""
