"""What the four estimators have in common."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.decomposition import PCA
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from course_utils.numerics.inputs import as_numbers, centre_and_scale, limit_rows
from course_utils.run import check_settings


class Mapper(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Checks and scales the input, then leaves the method itself to `_fit`.

    After `fit`, `embedding_` is the map, shape (rows, n_components), and `run_` is its descent.
    """

    n_components: int
    random_state: Any
    embedding_: np.ndarray

    def fit(self, X: Any, y: Any = None) -> Self:
        """Map the rows of X, shape (rows, columns). y is ignored."""
        check_settings(n_components=(self.n_components, 1))
        limit_rows(X, self._most_rows(), f"{self.n_components}-D {type(self).__name__}")
        numbers = as_numbers(X, least_rows=2)
        # Work on a twin, so that an error or an interrupt leaves an earlier fit whole.
        twin = type(self)(**self.get_params())
        validate_data(twin, X, skip_check_array=True)
        # None would mean NumPy's global generator, which is not ours to advance.
        unseeded = self.random_state is None
        seed = None if unseeded else check_random_state(self.random_state).randint(2**31 - 1)
        twin._fit(numbers, np.random.default_rng(seed))
        twin._n_features_out = self.n_components
        self.__dict__ = {k: v for k, v in vars(self).items() if not k.endswith("_")} | vars(twin)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        """Map the rows of X, and return the map."""
        return self.fit(X).embedding_

    def _fit(self, X: np.ndarray, rng: np.random.Generator) -> None:
        raise NotImplementedError

    def _most_rows(self) -> int:
        return 500_000

    def _learn_scale(self, X: np.ndarray) -> np.ndarray:
        self.centre_, self.scale_ = centre_and_scale(X)
        return (X - self.centre_) / self.scale_

    def _new_rows(self, X: Any) -> np.ndarray:
        """Rows to transform, checked against the fitted columns and scaled as they were."""
        check_is_fitted(self)
        numbers = as_numbers(X)
        try:
            validate_data(self, X, reset=False, skip_check_array=True)
        except ValueError as error:
            raise ValueError(f"{error}\nGive the columns that fit had, in that order.") from None
        rows = (numbers - self.centre_) / self.scale_
        if np.abs(rows).max() > 1e15:
            raise ValueError("These rows lie far outside the fitted data. Check their units.")
        return rows


def principal_components(X: np.ndarray, count: int) -> np.ndarray:
    """PCA's map, as a place to start. Directions that the data lacks are left at zero."""
    found = min(count, *X.shape)
    solver = "covariance_eigh" if X.shape[1] <= 200 else "randomized"
    shadow = PCA(found, svd_solver=solver, iterated_power=3, random_state=0).fit_transform(X)
    return np.pad(shadow, ((0, 0), (0, count - found)))


def check_choice(name: str, value: Any, *allowed: Any) -> None:
    if not np.isscalar(value) or value not in allowed:
        raise ValueError(f"{name} must be one of {list(allowed)}, not {value!r}.")
