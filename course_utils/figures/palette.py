"""The colours and markers of every figure and view."""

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
MARKERS = ["o", "s", "^", "D", "v", "P", "X", "*", "<", ">"]


def style(code: int) -> tuple[str, str]:
    """Colour and marker of a class. The first hundred pairs all differ."""
    return COLOURS[code % 10], MARKERS[(code + code // 10) % 10]
