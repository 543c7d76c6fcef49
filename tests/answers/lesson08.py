"""Lesson 08's exercises, in loops and lists."""

import math

EQUIVALENT = {}


def my_centres(Z, labels):
    found = []
    for label in sorted(set(labels)):
        group = [row for row, own in zip(Z, labels, strict=True) if own == label]
        found.append([sum(column) / len(group) for column in zip(*group, strict=True)])
    return found


def my_spread(points):
    centre = [sum(column) / len(points) for column in zip(*points, strict=True)]
    return math.sqrt(sum(math.dist(point, centre) ** 2 for point in points) / len(points))


def my_overlap(a, b):
    first = {row for row, member in enumerate(a) if member}
    second = {row for row, member in enumerate(b) if member}
    return len(first & second) / len(first | second)


def my_share_inside(neighbours, members):
    inside = total = 0
    for row, member in enumerate(members):
        if member:
            for other in neighbours[row]:
                total += 1
                inside += 1 if members[other] else 0
    return inside / total


def my_positions(points, a, b):
    """By the cosine rule, with no dot product."""
    length = math.dist(a, b) ** 2
    return [(math.dist(x, a) ** 2 - math.dist(x, b) ** 2 + length) / (2 * length) for x in points]


def my_valley(t):
    left = middle = right = 0
    for place in t:
        if -0.25 < place < 0.25:
            left += 1
        elif 0.25 < place < 0.75:
            middle += 1
        elif 0.75 < place < 1.25:
            right += 1
    return [middle, left if left < right else right]
