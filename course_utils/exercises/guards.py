"""The asserts that keep a lesson's text true are the course's tests, and not the student's."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def guard() -> Iterator[None]:
    """Fail in the tests and the build. For a reader who has changed a setting, only remark."""
    try:
        yield
    except AssertionError:
        if os.environ.get("DOWN_TO_TWO_STRICT"):
            raise
        print(
            "This result differs from the one that the text describes. If you have changed a "
            "seed or a setting, that is to be expected."
        )
