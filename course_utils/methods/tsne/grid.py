"""t-SNE's push for a large 2-D map, without visiting every pair.

The push on a point is minus half the slope of the field f(z) = sum_j w(z - z_j). So: spread the
points onto a grid, blur the grid with w by a Fourier transform, and read the slope at each point.
"""

from functools import lru_cache

import numpy as np
from scipy import fft

from course_utils.numerics.compiled import kernel

SPACING = 0.6
MAX_CELLS = 1500  # along one side; a wider map gets wider cells


def grid_push(z: np.ndarray) -> tuple[np.ndarray, float]:
    """The push on each point, shape (2, points), and W."""
    low = z.min(axis=1, keepdims=True)
    extent = z.max(axis=1) - low[:, 0]
    # A small map can afford finer cells. Few sizes are used, so that `_blur` is seldom redone.
    width = float(extent.max())
    spacing = max(SPACING / (1 if width > 30 else 2 if width > 8 else 5), width / MAX_CELLS)
    cells = (z - low) / np.float32(spacing)
    rows, columns = (int(side / spacing) + 5 for side in extent)
    density = np.zeros((rows, columns), np.float32)
    _spread(cells, density)
    # Twice the size, or the transform would wrap one edge of the map round to the other.
    tall, wide = (16 * fft.next_fast_len((side + 12) // 8, real=True) for side in (rows, columns))
    spectrum = fft.fft(fft.rfft(density, wide), tall, axis=0)
    spectrum *= _blur(tall, wide, spacing)
    field = fft.irfft(fft.ifft(spectrum, axis=0, overwrite_x=True)[:rows], wide)
    slope = np.empty_like(z)
    _read_slope(cells, field, slope)
    # The field counts each point's w with itself, which is 1.
    total = float((density * field[:, :columns]).sum()) - z.shape[1]
    return slope * np.float32(-0.5 / spacing), total


@lru_cache(maxsize=4)
def _blur(tall: int, wide: int, spacing: float) -> np.ndarray:
    """The transform of w, sharpened to undo the smoothing that spreading and reading add."""
    x, y = (np.arange(side // 2 + 1, dtype=np.float32) for side in (tall, wide))
    w = 1 / (1 + spacing**2 * (x[:, None] ** 2 + y**2))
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
