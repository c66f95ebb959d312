"""Averages with their standard errors."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Estimate:
    value: float
    error: float
    samples: int

    def times(self, factor: float) -> "Estimate":
        return Estimate(factor * self.value, abs(factor) * self.error, self.samples)

    def error_with(self, samples: int) -> float:
        """The error that the same estimator has with another number of samples."""
        return self.error * (self.samples / samples) ** 0.5

    def __str__(self) -> str:
        return f"{self.value:.5g} +- {self.error:.2g}"


def mean(samples: ArrayLike) -> Estimate:
    values = np.asarray(samples, dtype=float)
    return Estimate(values.mean(), values.std(ddof=1) / np.sqrt(len(values)), len(values))


def spread(samples: ArrayLike) -> Estimate:
    """The standard deviation. Its error comes from that of the variance, so the samples need not be Gaussian."""
    values = np.asarray(samples, dtype=float)
    deviation = values.std(ddof=1)
    return Estimate(deviation, mean((values - values.mean()) ** 2).error / (2 * deviation), len(values))
