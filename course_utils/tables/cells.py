"""What the text of a cell spells: a number in one of its many forms, a gap, or a word."""

import re
from collections.abc import Callable, Collection

import numpy as np
import pandas as pd

_GAP_WORDS = "na n/a n.a. #n/a #na <na> \\n nan null none nil missing unknown"
_GAP_SIGNS = "- -- --- – — ? ?? . .. ... NaN NaT #DIV/0! #VALUE! #NUM! #REF!"
_CASES = (str.lower, str.upper, str.title)
GAPS = {"", *_GAP_SIGNS.split(), *(case(word) for word in _GAP_WORDS.split() for case in _CASES)}
GAPS.remove("Na")  # sodium
TRUTH = {"TRUE": "1", "True": "1", "true": "1", "FALSE": "0", "False": "0", "false": "0"}

UNIT = re.compile(r"[$€£¥₹]\s?|\s?(?:[%$€£]|°[CF]?|[kcm]?[mg])$")
NEGATIVE = re.compile(r"\(([$€£]?\d[\d.,]*)\)|([\d.,]+[.,]\d+)-")  # as accounts write it
DATE = re.compile(r"\d{1,4}([-/.])\w{1,3}\1\d{1,4}([ T].*)?|\d\d?:\d\d.*")
OTHER_MARK = {".": ",", ",": "."}
LARGEST = 1e100  # the square of a much larger number would overflow
_SHAPE = str.maketrans("12345678", "9" * 8)


def _number_pattern(mark: str) -> re.Pattern:
    """A number with this decimal mark. The other mark, a space or an apostrophe may group it."""
    in_thousands = rf"[1-9]\d{{0,2}}([{OTHER_MARK[mark]}\s'’]\d{{3}})+"
    in_lakhs = r"[1-9]\d?(,\d\d)+,\d{3}"  # 1,23,456
    whole = rf"(\d*|{in_thousands}|{in_lakhs})"
    return re.compile(rf"[-+−]?(?=[{mark}]?\d){whole}([{mark}]\d*)?([eE][-+−]?\d+)?")


NUMBER = {mark: _number_pattern(mark) for mark in ".,"}


def words_of(name: str) -> str:
    """A name without its case or punctuation: BillLength and bill_length give "bill length"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced)).casefold()


def written(value: object, decimal: str | None) -> str:
    """A value from a workbook or a DataFrame, as the text of a cell."""
    if isinstance(value, np.ndarray):
        value = value.tolist()  # or str would round and shorten it
    if isinstance(value, float) and decimal == ",":
        return str(value).replace(".", ",")
    return "" if value is None else str(value)


class Cells:
    """An array of text, with masks: `gap`; `numeric`, with either decimal mark; and `word`."""

    def __init__(self, text: np.ndarray, missing: Collection[str] = ()) -> None:
        self.text = text
        # 39.1 and 46.5 share the shape 99.9. Shapes are few, so each pattern runs on those alone.
        shapes = "\0".join(text.flat).translate(_SHAPE).split("\0")[: text.size]
        codes, self._shapes = pd.factorize(np.array(shapes, dtype=object))
        self._codes = codes.reshape(text.shape)
        self.gap = self.having(GAPS.__contains__)
        for spelling in missing:
            self.gap |= text == spelling
        self.fits = {mark: self._fitting(mark) & ~self.gap for mark in NUMBER}
        self.numeric = self.fits["."] | self.fits[","]
        self.word = ~self.numeric & ~self.gap

    def having(self, test: Callable) -> np.ndarray:
        """Which cells have a shape that passes this test?"""
        return np.array([bool(test(shape)) for shape in self._shapes], dtype=bool)[self._codes]

    def _fitting(self, mark: str) -> np.ndarray:
        return self.having(lambda shape: NUMBER[mark].fullmatch(_bare(shape)))

    def only(self, mark: str) -> np.ndarray:
        """Which cells are numbers with this decimal mark and not with the other, as 39.1 is?"""
        return self.fits[mark] & ~self.fits[OTHER_MARK[mark]]

    def doubtful(self, mark: str) -> np.ndarray:
        """Which cells hold this mark where it could start decimals or group thousands: 3.750?"""
        return self.fits["."] & self.fits[","] & self.having(lambda shape: mark in shape)

    def units(self) -> np.ndarray:
        """Each cell's unit or currency, or an empty string."""
        units = ["".join(UNIT.findall(shape)).strip() for shape in self._shapes]
        return np.array(units, dtype=object)[self._codes]

    def numbers(self, mark: str) -> np.ndarray:
        """Each cell's value with this decimal mark, whatever its unit. NaN if it has none."""
        good = self.fits[mark]
        text = self.text.copy()
        truths = good & self.having(TRUTH.__contains__)
        text[truths] = [TRUTH[cell] for cell in text[truths]]
        negatives = good & self.having(NEGATIVE.fullmatch)
        text[negatives] = ["-" + cell.strip("()-") for cell in text[negatives]]
        # Keep what float() understands, and drop the units and the marks that group digits.
        plain: dict = {ord(c): None for c in set("".join(self._shapes)) if not c.isdigit()}
        plain |= str.maketrans(f"{mark}−-eE", ".--ee")
        values = np.full(text.shape, np.nan)
        if good.any():
            values[good] = "\0".join(text[good]).translate(plain).split("\0")
        values[self.having(lambda shape: "%" in shape)] /= 100  # as a spreadsheet stores it
        return values


def _bare(shape: str) -> str:
    """A shape without its unit or its brackets."""
    if NEGATIVE.fullmatch(shape):
        shape = shape.strip("()-")
    return TRUTH.get(shape) or UNIT.sub("", shape, count=1)
