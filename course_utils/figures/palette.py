"""The colours and markers of every figure and view."""

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex

# After blue, orange and red, each was chosen to lie as far as possible from the others, both in
# normal vision and under each kind of colour-blindness. tests/test_plots.py measures it.
COLOURS = [
    "#3f90da",  # blue
    "#ffa90e",  # orange
    "#bd1f01",  # red
    "#2f7d5b",  # green
    "#4b0078",  # purple
    "#b03a8c",  # magenta
    "#5a0f1e",  # wine
    "#4fe0b5",  # mint
    "#1414ff",  # royal blue
    "#e1b0f0",  # lilac
]
ON_DARK = {2: "#f0433a", 4: "#9b4fd6", 6: "#9c5560", 8: "#4d55ff"}  # those that a dark page hides
MARKERS = ["o", "s", "^", "D", "v", "P", "X", "*", "<", ">"]
ENLARGED = {"*": 1.4}  # a star has little ink for its size
STYLES = len(COLOURS) * len(MARKERS)
GREYS = {"ink": "#1a1a1a", "faint": "#b0b4b8"}
TINT = 0.28  # the opacity of a class's region

# The colour scale: viridis, less the end that would fade into the page.
SHADES = [to_hex(shade) for shade in colormaps["viridis"](np.linspace(0, 0.95, 64))]
SHADES_ON_DARK = [to_hex(shade) for shade in colormaps["viridis"](np.linspace(0.15, 1, 64))]


def style(code: int) -> tuple[str, str]:
    """Colour and marker of a class. The first hundred pairs all differ."""
    rounds, place = divmod(code, len(COLOURS))
    return COLOURS[place], MARKERS[(place + rounds) % len(MARKERS)]
