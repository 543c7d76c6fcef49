"""Feel the ground around a position that has stopped, to learn whether it is a low point.

Slopes do most of the work. They keep their digits near a minimum, where losses all look alike.
"""

import math
from itertools import product

import numpy as np

from course_utils.loops.ground import EPS64, Ground

MOST_COORDINATES = 64  # each costs two gradients, so of a larger position only some are probed
FLAT = 30  # a slope or a bend within this many roundings of zero is flat
FURTHER = 16  # times as far, a real fall is over half that many times as deep. Rounding is not


def slopes_on(ground: Ground, position: np.ndarray, slope: np.ndarray, reach: float) -> bool:
    """Does the ground still fall, `reach` further downhill?"""
    if not slope.any():
        return False
    uphill = slope / np.abs(slope).max()
    return bool(np.vdot(uphill, ground.measure(position - reach * uphill)[1]) > 0)


def is_low_point(ground: Ground, position: np.ndarray, reach: float) -> bool:
    """Does the ground rise, or lie flat, within `reach` in every direction?"""
    probed = _coordinates_to_probe(position)

    def slopes_at(coordinate: int, shift: float) -> np.ndarray:
        slope = ground.measure(_moved(position, coordinate, shift))[1].ravel()[probed].astype(float)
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


def loss_falls_nearby(ground: Ground, position: np.ndarray, reach: float) -> bool:
    """Does the loss fall by more than the gradient admits? A wrong one can be zero anywhere."""
    loss, slope = ground.measure(position)

    def fall(coordinate: int, shift: float) -> float:
        return loss - ground.measure(_moved(position, coordinate, shift))[0]

    explained = FLAT * ground.loss_eps * abs(loss) + 2 * reach * np.abs(slope).max()
    for coordinate, shift in product(_coordinates_to_probe(position), (reach, -reach)):
        near = fall(coordinate, shift)
        if near > explained and fall(coordinate, FURTHER * shift) > FURTHER / 2 * near:
            return True
    return False


def _coordinates_to_probe(position: np.ndarray) -> np.ndarray:
    count = min(position.size, MOST_COORDINATES)
    return np.linspace(0, position.size - 1, count).round().astype(int)


def _moved(position: np.ndarray, coordinate: int, shift: float) -> np.ndarray:
    moved = np.array(position)
    moved.flat[coordinate] += shift
    return moved
