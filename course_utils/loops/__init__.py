"""The two loops that every method runs on: `descend` in NumPy, and `train` in TensorFlow."""
