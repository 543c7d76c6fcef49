"""The problem sets and the final project, with their answers. Students get none of this folder."""
