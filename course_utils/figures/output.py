"""How a Matplotlib figure leaves the program: as a small PNG, with its alt text."""

from base64 import b64encode
from contextvars import ContextVar
from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure
from PIL import Image

from course_utils.figures.fonts import find_letters_or_warn

exploring = ContextVar("exploring", default=False)  # then `explore` shows the figure itself


def show(alt: str) -> None:
    """Show the current figure and close it. `alt` describes it to those who cannot see it."""
    if not isinstance(alt, str) or not alt.strip():
        raise ValueError('Say what the figure shows, as in plots.show("The loss falls to zero.").')
    if not plt.get_fignums():
        raise ValueError("There is no figure to show. Draw one first, in the same cell.")
    figure = plt.gcf()
    figure.set_label(alt)
    if exploring.get():
        return
    find_letters_or_warn(figure)
    from IPython import get_ipython  # a script that only plots need not wait for these
    from IPython.display import display

    try:
        if figure.canvas.required_interactive_framework:  # a script with a window to draw in
            plt.show()
        elif get_ipython():
            png = b64encode(small_png(rendered(figure))).decode()
            display({"text/plain": alt, "image/png": png}, metadata=alt_metadata(alt), raw=True)
    finally:
        plt.close(figure)


def alt_metadata(alt: str) -> dict[str, Any]:
    """Where IPython's own `Image` keeps its alt text."""
    return {"image/png": {"alt": alt}}


def rendered(figure: Figure, dpi: float | None = None, crop: bool = True) -> Image.Image:
    file, box = BytesIO(), "tight" if crop else None
    figure.savefig(file, dpi=dpi, bbox_inches=box, pil_kwargs={"compress_level": 0}, format="png")
    return Image.open(file).convert("RGB")


def small_png(image: Image.Image) -> bytes:
    """A PNG of 256 colours. It looks the same, at a third of the size in a saved notebook."""
    # One round of k-means, which stops at so many changes, keeps a wide grey from turning pink.
    changes, file = image.width * image.height, BytesIO()
    image.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=changes).save(file, "png")
    return file.getvalue()
