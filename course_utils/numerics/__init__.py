"""What methods, scores and views share: input checks, the neighbour search, and compiling."""
