"""t-SNE's push for a large 2-D map, without visiting every pair.

The push on a point is minus half the slope of the field f(z) = sum_j w(z - z_j). So: spread the
points onto a grid, blur the grid with w by a Fourier transform, and read the slope at each point.
"""

import math
from functools import lru_cache

import numpy as np
from scipy import fft

from course_utils.numerics.compiled import kernel

SPACING = 0.6  # between grid lines; w falls to a half over a distance of 1
MARGIN = 5  # a point spreads onto four lines, and one more allows for rounding
MAX_CELLS = 1500  # along one side; a wider map gets wider cells


def grid_push(z: np.ndarray) -> tuple[np.ndarray, float]:
    """The push on each point, shape (2, points), and W."""
    low = z.min(axis=1, keepdims=True)
    extent = z.max(axis=1) - low[:, 0]
    spacing = _spacing(float(extent.max()))
    cells = (z - low) / np.float32(spacing)
    rows, columns = (int(side / spacing) + MARGIN for side in extent)
    density = np.zeros((rows, columns), np.float32)
    _spread(cells, density)
    tall, wide = _padded(rows), _padded(columns)
    spectrum = fft.fft(fft.rfft(density, wide), tall, axis=0)
    spectrum *= _blur(tall, wide, spacing)
    field = fft.irfft(fft.ifft(spectrum, axis=0, overwrite_x=True)[:rows], wide)
    slope = np.empty_like(z)
    _read_slope(cells, field, slope)
    # The field counts each point's w with itself, which is 1.
    total = float((density * field[:, :columns]).sum()) - z.shape[1]
    return slope * np.float32(-0.5 / spacing), total


def _spacing(width: float) -> float:
    """A small map can afford finer cells. Few sizes are used, so that `_blur` is seldom redone."""
    if width <= 8:
        return SPACING / 5
    if width <= 30:
        return SPACING / 2
    return max(SPACING, width / MAX_CELLS)


def _padded(side: int) -> int:
    """A length for the transform: twice the side, or it would wrap one edge round to the other.

    The side first gains five spare lines and is rounded up to eights, so that a growing map seldom
    needs a new `_blur`. Then it is rounded up to a length at which the transform is quick.
    """
    eights = math.ceil((side + 5) / 8)
    return 2 * 8 * fft.next_fast_len(eights, real=True)


@lru_cache(maxsize=4)
def _blur(tall: int, wide: int, spacing: float) -> np.ndarray:
    """The transform of w, sharpened to undo the smoothing that spreading and reading add."""
    x, y = (np.arange(side // 2 + 1, dtype=np.float32) for side in (tall, wide))
    w = 1 / (1 + spacing**2 * (x[:, None] ** 2 + y**2))
    # Sampled at the grid lines, the spline is (1, 4, 1) / 6, whose transform is (2 + cos) / 3.
    spline = np.outer(2 + np.cos(2 * np.pi * x / tall), 2 + np.cos(2 * np.pi * y / wide)) / 9
    quarter = fft.dctn(w, type=1) / spline**2  # w is symmetric, so a quarter holds it all
    return np.vstack([quarter, quarter[-2:0:-1]])


@kernel
def _spline(t: float) -> tuple:
    """For t in [0, 1): a cubic B-spline's weights on four grid lines, and their slopes."""
    u = 1 - t
    return (
        (u * u * u / 6, t * t * (t / 2 - 1) + 2 / 3, u * u * (u / 2 - 1) + 2 / 3, t * t * t / 6),
        (-u * u / 2, t * (1.5 * t - 2), u * (2 - 1.5 * u), t * t / 2),
    )


@kernel
def _spread(cells: np.ndarray, density: np.ndarray) -> None:
    for i in range(cells.shape[1]):
        row, column = np.uint32(cells[0, i]), np.uint32(cells[1, i])
        down, across = _spline(cells[0, i] - row)[0], _spline(cells[1, i] - column)[0]
        for a in range(4):
            for b in range(4):
                density[row + a, column + b] += down[a] * across[b]


@kernel
def _read_slope(cells: np.ndarray, field: np.ndarray, slope: np.ndarray) -> None:
    for i in range(cells.shape[1]):
        row, column = np.uint32(cells[0, i]), np.uint32(cells[1, i])
        down, down_slope = _spline(cells[0, i] - row)
        across, across_slope = _spline(cells[1, i] - column)
        x = y = 0.0
        for a in range(4):
            for b in range(4):
                x += down_slope[a] * across[b] * field[row + a, column + b]
                y += down[a] * across_slope[b] * field[row + a, column + b]
        slope[0, i], slope[1, i] = x, y
