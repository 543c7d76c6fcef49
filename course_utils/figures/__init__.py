"""What `plots` and the viewer share: the decisions behind a figure, and how to draw them."""
