"""The model of docs/mathematics.md: profiles, random couplings, the fixed point and AMP, in f64."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from .estimates import Array

Sites = NDArray[np.intp]
Function = Callable[[Array], Array]

# The views' defaults, at which every average in the tests is taken.
T = 0.6
H = 0.5

# Gauss-Hermite serves here, because no variance passes 2.
NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(200)
WEIGHTS /= WEIGHTS.sum()

LAWS: dict[str, Callable[[Generator, tuple[int, int]], Array]] = {
    "gaussian": lambda rng, shape: rng.standard_normal(shape),
    "rademacher": lambda rng, shape: rng.choice([-1.0, 1.0], shape),
    "uniform": lambda rng, shape: rng.uniform(-np.sqrt(3), np.sqrt(3), shape),
    "laplace": lambda rng, shape: rng.laplace(0, np.sqrt(0.5), shape),
}


@dataclass(frozen=True)
class Profile:
    """S as a list of pairs, each once. A sample of W is a value for each of these pairs."""

    n: int
    rows: Sites
    cols: Sites
    variances: Array

    def matrix(self, values: Array) -> csr_array:
        half = csr_array((values, (self.rows, self.cols)), shape=(self.n, self.n))
        return half + half.T

    def draw(self, rng: Generator, samples: int, law: str = "gaussian") -> Array:
        """A row of couplings for each sample."""
        return np.sqrt(T * self.variances) * LAWS[law](rng, (samples, len(self.variances)))


def at_distances(n: int, distances: Iterable[int], variance: float) -> Profile:
    rows = [np.arange(n - distance) for distance in distances]
    cols = [row + n - len(row) for row in rows]
    return Profile(n, np.concatenate(rows), np.concatenate(cols), np.full(sum(map(len, rows)), variance))


def band(n: int, k: int) -> Profile:
    return at_distances(n, range(1, k // 2 + 1), 1 / k)


def ring(n: int, k: int) -> Profile:
    return at_distances(n, [*range(1, k // 2 + 1), *range(n - k // 2, n)], 1 / k)


def bipartite_band(n: int, k: int) -> Profile:
    return at_distances(n, range(1, k, 2), 1 / k)


def complete(k: int) -> Profile:
    """SK on k + 1 sites, with rows that sum to 1."""
    return at_distances(k + 1, range(1, k + 1), 1 / k)


def two_sides(first: int, second: int, variance: float) -> Profile:
    """Each of the first sites is coupled to each of the others."""
    rows, cols = np.indices((first, second)).reshape(2, -1)
    return Profile(first + second, rows, first + cols, np.full(first * second, variance))


def tanh_h(x: Array) -> Array:
    """The paper's Tanh."""
    return np.tanh(x + H)


def gaussian_mean(f: Function, variance: ArrayLike) -> Array:
    """E f(sqrt(variance) xi), for each variance. Most sites of a long band share one."""
    distinct, places = np.unique(variance, return_inverse=True)
    return (f(np.sqrt(distinct)[:, None] * NODES) @ WEIGHTS)[places]


def g(q: ArrayLike) -> Array:
    return gaussian_mean(lambda x: tanh_h(x) ** 2, q)


def state_evolution(profile: Profile, steps: int) -> list[Array]:
    """q^0 to q^steps."""
    s = profile.matrix(profile.variances)
    q = [np.zeros(profile.n)]
    for _ in range(steps):
        q.append(T * s @ g(q[-1]))
    return q


def fixed_point(profile: Profile) -> Array:
    """Each step shrinks the error by 0.18."""
    return state_evolution(profile, 25)[-1]


def onsager_coefficients(profile: Profile, steps: int) -> list[Array]:
    """Equation 4's tS1 - q^(l+1), for each step l."""
    row_sums = profile.matrix(profile.variances).sum(axis=1)
    return [T * row_sums - q for q in state_evolution(profile, steps)[1:]]


def iterate(w: csr_array, f: Function, onsager: Callable[[int, Array], Array | float], steps: int) -> Array:
    """x^steps, where x^0 = 0, x^1 = W f(0) and x^(l+1) = W f(x^l) - onsager(l, x^l) f(x^(l-1))."""
    x = np.zeros(w.shape[0])
    earlier = np.zeros(w.shape[0])
    for step in range(steps):
        m = f(x)
        x = w @ m - onsager(step, x) * earlier
        earlier = m
    return x


def amp(w: csr_array, coefficients: list[Array]) -> Array:
    return iterate(w, tanh_h, lambda step, _: coefficients[step], len(coefficients))


def sampled_amp(w: csr_array, f: Function, slope: Function, steps: int) -> Array:
    """Equation 16, whose Onsager coefficient is the sum of W_ij^2 f'(x_j)."""
    squares = w * w
    return iterate(w, f, lambda _, x: squares @ slope(x), steps)


def pass_messages(profile: Profile, couplings: Array, message: Callable[[Array, Array], Array], steps: int) -> Array:
    """The sum of the messages into each site. They start at 0, and are all updated at once.

    The one from j to i is message(W_ij, y), where y sums those that j had from its other neighbours.
    """
    senders = np.stack([profile.rows, profile.cols])
    messages = np.zeros(senders.shape)
    totals = np.zeros(profile.n)
    for _ in range(steps):
        messages = message(couplings, totals[senders] - messages[::-1])
        totals = np.zeros(profile.n)
        np.add.at(totals, senders[::-1], messages)
    return totals
