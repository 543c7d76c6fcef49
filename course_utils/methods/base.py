"""What the estimators have in common."""

from inspect import signature
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from course_utils.numerics.inputs import as_rows, check_directions, limit_rows
from course_utils.numerics.rows import Rows, minus
from course_utils.numerics.scaling import centre_and_scale
from course_utils.numerics.settings import check_count
from course_utils.run import Run

MAX_ROWS = 500_000
FAR_OUTSIDE = 1e15  # in scaled units; much further out, a square would overflow float32


class Mapper(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Checks the input, then leaves the method itself to `_fit`.

    After `fit`, `embedding_` is the map, shape (rows, n_components), and `run_` is its descent.
    """

    n_components: int
    metric: str = "euclidean"
    random_state: Any
    embedding_: np.ndarray
    run_: Run

    def fit(self, X: Any, y: Any = None) -> Self:
        """Map the rows of X, shape (rows, columns). y is ignored."""
        check_count("n_components", self.n_components, least=1)
        self._limit_rows(X)
        rows = self._read(X, least_rows=2)
        # Work on a twin, so that an error or an interrupt leaves an earlier fit whole.
        twin = type(self)(**self.get_params())
        validate_data(twin, X, skip_check_array=True)
        twin._fit(rows, self._generator())
        twin._n_features_out = self.n_components
        not_fitted = {name: value for name, value in vars(self).items() if not name.endswith("_")}
        self.__dict__ = not_fitted | vars(twin)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        """Map the rows of X, and return the map."""
        return self.fit(X).embedding_

    def _fit(self, X: Rows, rng: np.random.Generator) -> None:
        raise NotImplementedError

    def _limit_rows(self, X: Any) -> None:
        limit_rows(X, MAX_ROWS, type(self).__name__)

    def _read(self, X: Any, least_rows: int = 1) -> Rows:
        return as_rows(X, self.metric, least_rows)

    def _generator(self) -> np.random.Generator:
        if self.random_state is None:  # NumPy's global generator is not ours to advance
            return np.random.default_rng()
        return np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))

    def _learn_scale(self, X: Rows) -> Rows:
        if self.metric == "cosine":
            check_directions(X)
        scaled, self.centre_, self.scale_ = centre_and_scale(X)
        return scaled

    def _new_rows(self, X: Any) -> Rows:
        """Rows to transform, checked against the fitted columns and scaled as they were."""
        check_is_fitted(self)
        rows = self._read(X)
        try:
            validate_data(self, X, reset=False, skip_check_array=True)
        except ValueError as error:
            wanted = "the columns that fit had"
            if self.metric == "precomputed":
                wanted = "each new row's distances to the rows that fit had"
            raise ValueError(f"{error}\nGive {wanted}, in that order.") from None
        rows = minus(rows, self.centre_) / self.scale_
        if abs(rows).max() > FAR_OUTSIDE:
            raise ValueError("These rows lie far outside the fitted data. Check their units.")
        return rows

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.metric == "precomputed"
        tags.input_tags.sparse = self.metric != "precomputed"
        return tags

    def __setstate__(self, stored: dict) -> None:
        """A setting that is newer than a pickle takes its default."""
        defaults = {name: p.default for name, p in signature(type(self)).parameters.items()}
        super().__setstate__(defaults | stored)
