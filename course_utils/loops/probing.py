"""Feel the ground around a position that has stopped, to learn whether it is a low point.

Only slopes are used. They keep their digits near a minimum, where losses all look alike.
"""

import math

import numpy as np

from course_utils.loops.ground import EPS64, Ground

MOST_COORDINATES = 64  # each costs two gradients, so of a larger position only some are probed
FLAT = 30  # a slope or a bend within this many roundings of zero is flat


def slopes_on(ground: Ground, position: np.ndarray, slope: np.ndarray, reach: float) -> bool:
    """Does the ground still fall, `reach` further downhill?"""
    if not slope.any():
        return False
    uphill = slope / np.abs(slope).max()
    return bool(np.vdot(uphill, ground.measure(position - reach * uphill)[1]) > 0)


def is_low_point(ground: Ground, position: np.ndarray, reach: float) -> bool:
    """Does the ground rise, or lie flat, within `reach` in every direction?"""
    count = min(position.size, MOST_COORDINATES)
    probed = np.linspace(0, position.size - 1, count).round().astype(int)

    def slopes_at(coordinate: int, shift: float) -> np.ndarray:
        moved = np.array(position)
        moved.flat[coordinate] += shift
        slope = ground.measure(moved)[1].ravel()[probed].astype(float)
        return np.nan_to_num(slope, posinf=0, neginf=0)  # the probe may leave the loss's domain

    ahead = np.array([slopes_at(coordinate, reach) for coordinate in probed])
    behind = np.array([slopes_at(coordinate, -reach) for coordinate in probed])
    # How the slope changes along each of the ground's own axes: a saddle bends down along one.
    change = ahead - behind
    bends = np.linalg.eigvalsh((change + change.T) / 2)
    precision, sharpest = math.sqrt(ground.eps), np.abs(bends).max()
    if bends.min() < -FLAT * precision * sharpest:
        return False
    # In a narrow valley the steep sides hide the gentle floor, so each coordinate is asked alone.
    flat = FLAT * EPS64 * sharpest / precision
    return bool((np.diag(ahead) >= -flat).all() and (np.diag(behind) <= flat).all())
