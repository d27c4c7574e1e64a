"""The stored map from a user's columns to the prepared table."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np

from phystour.core.arrays import Floats
from phystour.core.moments import row_chunks
from phystour.core.periods import Cut


@dataclass(frozen=True)
class UnitRows:
    """Each row of (values − centre) / scale is divided by its length."""

    centre: Floats
    scale: Floats


@dataclass(frozen=True)
class Transforms:
    """The non-linear part. Bases multiply its output."""

    columns: list[str]
    logged: list[str] = field(default_factory=list)
    cuts: dict[str, Cut] = field(default_factory=dict)
    unit_rows: UnitRows | None = None

    def term(self, name: str) -> str:
        return f"ln {name}" if name in self.logged else name

    def apply(self, values: Floats) -> Floats:
        if not (self.logged or self.cuts or self.unit_rows):
            return values
        values = values.copy()
        for number, name in enumerate(self.columns):
            if name in self.cuts:
                values[:, number] = self.cuts[name].apply(values[:, number])
            if name in self.logged:
                values[:, number] = np.log(values[:, number])
        if self.unit_rows is not None:
            values -= self.unit_rows.centre
            values /= self.unit_rows.scale
            lengths = np.linalg.norm(values, axis=1, keepdims=True)
            values /= np.where(lengths > 0, lengths, 1.0)
        return values


@dataclass(frozen=True)
class Pca:
    explained: Floats
    """Share of the variance, per component."""
    standard_deviations: Floats
    loadings: Floats
    """Scaled columns × components, orthonormal; the leading ones only for a wide table."""
    matrix: Floats
    """Centred, transformed columns times this are the component scores."""


@dataclass(frozen=True)
class Preparation:
    """prepared = (transforms.apply(values) − centre) @ matrix."""

    transforms: Transforms
    centre: Floats
    matrix: Floats
    axes: list[str]
    """The prepared table's columns: the user's own names, or PC1, PC2, …"""
    reduced: bool
    """Whether the axes are principal components."""
    explicit_scale: bool
    """Whether the user chose `scale` or `rescale`; the search then does not whiten."""
    pca: Pca
    notes: list[str]
    single_columns: list[str] = field(default_factory=list)
    """The last axes of a reduced table: columns whose structure the components would lose."""

    @property
    def components(self) -> int | None:
        return len(self.axes) - len(self.single_columns) if self.reduced else None

    def is_column(self, axis: str) -> bool:
        return self.axes_are_columns or axis in self.single_columns

    @property
    def axes_are_columns(self) -> bool:
        """Whether each axis is one column, at most logged, wrapped and rescaled."""
        return not self.reduced and self.axes == self.transforms.columns

    def apply(self, values: Floats, threads: int = 1) -> Floats:
        return self.project(values, self.matrix, threads)

    def scores(self, values: Floats, components: int) -> Floats:
        return self.project(values, self.pca.matrix[:, :components])

    def project(self, values: Floats, basis: Floats, threads: int = 1) -> Floats:
        """Centred coordinates along a basis that is stated in the user's columns."""
        projected = np.empty((len(values), basis.shape[1]))

        def fill(rows: slice) -> None:
            projected[rows] = (self.transforms.apply(values[rows]) - self.centre) @ basis

        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(fill, row_chunks(values)))
        return projected

    def in_columns(self, basis: Floats) -> Floats:
        """A basis of the prepared table, restated in the user's columns and units."""
        return self.matrix @ basis
