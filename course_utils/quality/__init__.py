"""How far can a map be trusted? Its scores, and the clusters of the table behind it."""
