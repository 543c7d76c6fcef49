"""A second right answer to every exercise, as a beginner might write it: with loops and lists.

Each takes its stub's docstring at its word, so a lesson that calls it any other way fails.
`EQUIVALENT` lists the mutations of the course's own solutions that are still right, and why.
"""
