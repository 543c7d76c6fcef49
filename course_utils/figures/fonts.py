"""Letters that Matplotlib's own font lacks, such as Japanese, come from an installed font."""

import warnings
from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text


def find_letters(figure: Figure) -> str:
    """Give each text the fonts that it needs. Returns advice if no font has some letter."""
    lacking: set[str] = set()
    for text in figure.findobj(Text):
        if text.get_text().isascii():
            continue
        own = _letters(font_manager.findfont(text.get_fontproperties()))
        needed = {letter for letter in text.get_text() if letter.isprintable()} - own
        for path in _installed() if needed else []:
            if needed & _letters(path):
                needed -= _letters(path)
                text.set_fontfamily([*dict.fromkeys([*text.get_fontfamily(), _family(path)])])
                text.set_fontweight("normal")  # it may have no bold
            if not needed:
                break
        lacking |= needed
    if not lacking:
        return ""
    return (
        f"No installed font has {len(lacking)} of the letters in this figure, such as "
        f"U+{ord(min(lacking)):04X}, so they are drawn as boxes. Install a font that has them "
        "(Noto Sans CJK has Japanese, Chinese and Korean), and restart the kernel."
    )


def find_letters_or_warn(figure: Figure) -> None:
    if advice := find_letters(figure):
        warnings.warn(advice, stacklevel=3)


@cache
def _installed() -> list[str]:
    """Asked afresh, since Matplotlib's own list is as old as its first run. Plain faces first."""
    paths = font_manager.findSystemFonts()
    return sorted(paths, key=lambda path: ("Sans" not in path, "Regular" not in path, path))


@cache
def _letters(path: str) -> frozenset[str]:
    try:
        font = FT2Font(path)
    except (OSError, RuntimeError):  # a font that FreeType cannot read
        return frozenset()
    # Matplotlib cannot draw bitmap fonts, and "Last Resort" has a box for every letter.
    if not font.scalable or font.family_name.replace(" ", "").lstrip(".").startswith("LastResort"):
        return frozenset()
    return frozenset(map(chr, font.get_charmap()))


@cache
def _family(path: str) -> str:
    font_manager.fontManager.addfont(path)
    return FT2Font(path).family_name
