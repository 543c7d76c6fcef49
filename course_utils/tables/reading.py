"""read_table: choose the rows, the features and the label, and keep a record of each choice."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from course_utils.numerics.labels import is_measured
from course_utils.tables import features as making
from course_utils.tables import roles
from course_utils.tables.body import Body, read_body
from course_utils.tables.columns import Column, find_columns
from course_utils.tables.features import Features
from course_utils.tables.messages import TableError, quoted, some
from course_utils.tables.request import Request, listed, texts
from course_utils.tables.table import Table
from course_utils.tables.totals import find_totals

GAP_CODES = {-99, -999, -9999, 999, 9999}
WHOLE_LABEL = re.compile(r"(0|-?[1-9][0-9]{0,14})(\.0)?")  # short enough for a float to hold
CAPTION_COLUMNS = 3  # "Total" is looked for in the first few
TOTALLED_COLUMNS = 50  # and checked against this many


def read_table(
    path: Any,
    label: str | None = None,
    features: Sequence[str] | None = None,
    *,
    names: str | None = None,
    keep: Sequence[str] = (),
    ignore: Sequence[str] = (),
    missing: Sequence[str | float] = (),
    skip: Sequence[int] = (),
    header: int | None = None,
    decimal: str | None = None,
    separator: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a table of up to 100 MB, in text or .xlsx, from a path, an upload or a DataFrame.

    label: the column that colours the map, classes or a measurement. It is never a feature.
    names: the column that names each row. It is never a feature.
    features: the columns to map. By default, all that look like measurements.
    keep, ignore: columns to add to those, and to take from them.
    missing: more ways in which this file marks a gap, such as ["lost", -999].
    skip: rows to leave off the map, numbered as in a spreadsheet.
    header: the number of the row that names the columns, or False if none does.
    decimal, separator, sheet, encoding: for when an error message asks.
    """
    request = Request(
        label=texts(label),
        names=texts(names),
        features=None if features is None else texts(features),
        keep=texts(keep),
        ignore=texts(ignore),
        missing=texts(missing),
        skip=listed(skip),
        header=header,
        decimal=decimal,
        separator=separator,
        sheet=sheet,
        encoding=encoding,
    )
    return _table_of(read_body(path, request), request)


def _table_of(body: Body, request: Request) -> Table:
    label = next(iter(_columns(body, request.label)), None)
    names = next(iter(_columns(body, request.names)), None) or _row_names(body, request, label)
    reasons = _rows_that_are_not_data(body, request)
    data = reasons == ""
    features, left_out = _choose_features(body, request, data, taken=[label, names])

    thin = data & (sum(np.isnan(values) for values in features.values()) > len(features) / 2)
    reasons[thin] = "most measurements missing"
    mapped = data & ~thin
    X, gaps = _filled(features, mapped)
    return Table(
        X=X,
        feature_names=list(features),
        gaps=gaps,
        left_out={column.name: reason for column, reason in left_out.items()},
        label_name=label.name if label else None,
        labels=_labels(label, body, mapped) if label else None,
        all_labels=label.text if label else None,
        names_from=names.name if names else None,
        all_names=names.text if names else None,
        others={column.name: column.shown()[mapped] for column in left_out},
        all_rows=body.rows,
        reasons=reasons,
        source=body.source,
        header=body.header,
        notes=body.notes + _gap_code_notes(X, list(features)),
    )


def _columns(body: Body, wanted: list[str]) -> list[Column]:
    return [body.columns[j] for j in find_columns(wanted, body.headings)]


def _row_names(body: Body, request: Request, label: Column | None) -> Column | None:
    """R and pandas save row names as a first column with no heading."""
    first = body.columns[0]
    mentioned = [label, *_columns(body, (request.features or []) + request.keep + request.ignore)]
    if body.header and not first.heading and first.is_text and first not in mentioned:
        return first if len(set(first.sample)) == len(first.sample) else None
    return None


def _rows_that_are_not_data(body: Body, request: Request) -> np.ndarray:
    """For each row, the reason that it is not mapped, or ""."""
    reasons = np.full(len(body.rows), "", dtype=object)
    unused = _columns(body, request.label + request.names + request.ignore)
    numeric = [column for column in body.columns if not column.is_text and column not in unused]
    if numeric:
        values = np.column_stack([column.values for column in numeric[:TOTALLED_COLUMNS]])
        reasons[find_totals(_captions(body), values)] = "a total or summary"
        reasons[_wordy_rows(numeric)] = "words in place of numbers"
    reasons[np.isin(body.rows, request.skip)] = "skipped as asked"
    if not (reasons == "").any():
        raise TableError("No row of data is left. Check header= and skip=.")
    return reasons


def _captions(body: Body) -> np.ndarray:
    """Each row's first text that is not a number."""
    captions = np.full(len(body.rows), "", dtype=object)
    for column in reversed(body.columns[:CAPTION_COLUMNS]):
        worded = column.text != "" if column.is_text else column.is_word
        captions[column.places[worded]] = column.text[worded]
    return captions


def _wordy_rows(numeric: list[Column]) -> np.ndarray:
    """The places of units, footnotes and repeated headers: rows with words but no numbers."""
    wordy = np.unique(np.concatenate([column.places[column.is_word] for column in numeric]))
    for column in numeric:
        wordy = wordy[np.isnan(column.values[wordy])]
    # In a lone column, a word below the units is a stray.
    return wordy if len(numeric) > 1 else wordy[wordy == 0]


def _choose_features(
    body: Body, request: Request, data: np.ndarray, taken: list[Column | None]
) -> tuple[Features, dict[Column, str]]:
    """The features, and the reason for leaving out each other column."""
    ignored = set(_columns(body, request.ignore))
    asked = dict.fromkeys(_columns(body, (request.features or []) + request.keep))
    present = [column for column in body.columns if column.heading or not column.is_empty()]
    order = dict.fromkeys(present if request.features is None else [*asked, *present])
    features: Features = {}
    left_out = {}
    for column in order:
        if column in taken:
            continue
        if column in ignored or column not in asked:
            reason = _why_left_out(column, body, data, is_first=column is present[0])
            if reason or column in ignored or request.features is not None:
                left_out[column] = reason or "not asked for"
                continue
            roles.check_not_day_numbers(column, data)
        features |= making.as_features(column, body, data, request.missing)
    if not features:
        others = some([f"{quoted(column.name)} ({why})" for column, why in left_out.items()])
        raise TableError(
            f"No column holds measurements. Left out: {others or 'none'}. "
            "Name the columns to map with features=[...]. If they ran together, give separator=."
        )
    return features, left_out


def _why_left_out(column: Column, body: Body, data: np.ndarray, is_first: bool) -> str | None:
    if making.holds_vectors(column):
        return None
    reason = roles.why_not_measured(column, data, is_first)
    if reason == roles.MIXED:
        reason += f", such as {making.in_words(making.strays_of(column, body, data))}"
    return reason


def _filled(features: Features, mapped: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """X with each gap set to its column's median, and where the gaps were."""
    X = np.empty((mapped.sum(), len(features)), order="F")
    gaps = np.empty(X.shape, dtype=bool, order="F")
    for j, (name, values) in enumerate(features.items()):
        X[:, j] = values[mapped]
        gap = gaps[:, j] = np.isnan(X[:, j])
        if gap.all():
            raise TableError(
                f"No row to map has a value for {name!r}. Choose other features=[...]."
            )
        if gap.any():
            X[gap, j] = np.median(X[~gap, j])
    return X, gaps


def _gap_code_notes(X: np.ndarray, names: list[str]) -> list[str]:
    extremes = zip(names, X.min(axis=0).tolist(), X.max(axis=0).tolist(), strict=True)
    notes = []
    for name, low, high in extremes:
        for code in map(int, sorted({low, high} & GAP_CODES)):
            notes.append(f"{name} holds {code}. If that marks a gap, say missing=[{code}].")
    return notes


def _labels(column: Column, body: Body, mapped: np.ndarray) -> np.ndarray:
    """A measurement as numbers. Classes as written, since NA may be North America."""
    text, values = column.text[mapped], column.values[mapped]
    is_code = column.is_text or roles.is_mixed(column, mapped) or roles.has_leading_zeros(column)
    if not is_code and is_measured(values):
        making.check_strays(column, body, mapped)
        is_whole = all(map(WHOLE_LABEL.fullmatch, set(text))) and not np.isnan(values).any()
        return values.astype(int) if is_whole else values
    if all(map(WHOLE_LABEL.fullmatch, set(text))):  # as numbers, so that 2 precedes 10
        return text.astype(float).astype(int)
    return np.where(text == "", "(blank)", text)
