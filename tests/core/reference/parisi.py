"""Parisi's formula, slowly and plainly: parisi.json, and the values that tests quote for the opening band.

Class a holds the share weights[a] of the sites, and s_ij = variances[a][b] / n as n grows.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import make_interp_spline
from scipy.optimize import least_squares

from common.quotes import Test, finish, stored

Array = NDArray[np.float64]
STEP = 0.2


def stencil(variance: float, drift: float) -> Array:
    """Weights for the mean over a Gaussian step, on the grid of fields."""
    width = math.sqrt(variance) / STEP
    if width >= 1.2:
        reach = math.ceil(8.5 * width + drift / STEP)
        weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / width) ** 2)
        return weights / weights.sum()
    # Too narrow to sample: match the Gaussian's moments instead.
    nodes, masses = np.polynomial.hermite_e.hermegauss(12)
    grid = np.arange(-9, 10)
    basis = [np.prod([(width * nodes - b) / (a - b) for b in grid if b != a], axis=0) for a in grid]
    return np.array(basis) @ masses / masses.sum()


def site(q: Array, x: Array, h: float) -> tuple[float, Array, Array]:
    """One site with field variances q[0..k] and exponents x[1..k]: its mean of phi, each overlap, each slope in x."""
    half = math.ceil((abs(h) + 8 * math.sqrt(q[-1]) + q[-1] + 10) / STEP)
    y = h + STEP * np.arange(-half, half + 1)
    phi, m = [np.logaddexp(y, -y) - math.log(2)], [np.tanh(y)]
    moves = []
    for variance, exponent in zip(np.diff(q)[::-1], x[::-1]):
        weights = stencil(max(variance, 0), exponent * max(variance, 0))
        index = np.arange(len(y))[:, None] + np.arange(len(weights)) - len(weights) // 2
        inside = index.clip(0, len(y) - 1)
        rise = phi[0][inside] + STEP * abs(index - inside) - phi[0][:, None]
        excess = np.expm1(exponent * rise) @ weights
        move = weights * np.exp(exponent * rise) / (1 + excess[:, None])
        phi.insert(0, phi[0] + np.log1p(excess) / exponent)
        m.insert(0, (move * m[0][inside]).sum(axis=1))
        moves.insert(0, (inside, move))
    first = stencil(q[0], 0)
    laws = [np.pad(first, half - len(first) // 2)]
    for inside, move in moves:
        laws.append(np.bincount(inside.ravel(), (laws[-1][:, None] * move).ravel(), len(y)))
    means = np.array([law @ f for law, f in zip(laws, phi)])
    return means[0], np.array([law @ f**2 for law, f in zip(laws, m)]), np.diff(means) / x


def functional(w: Array, a: Array, t: float, h: float, overlaps: Array, x: Array) -> tuple[float, Array, Array]:
    """Parisi's functional, the overlaps that it gives back, and its slope in x. overlaps is classes by levels."""
    sites = [site(q, x, h) for q in t * a @ overlaps]
    squares = np.einsum("a,ar,ab,br->r", w, overlaps, a, overlaps)
    rest = 1 - overlaps[:, -1]
    value = math.log(2) + w @ [s[0] for s in sites] + t / 4 * (w * rest @ a @ rest - x @ np.diff(squares))
    return value, np.array([s[1] for s in sites]), w @ [s[2] for s in sites] - t / 4 * np.diff(squares)


def shares(logits: Array) -> Array:
    """An increasing sequence in (0, 1), along the last axis."""
    masses = np.exp(np.concatenate([logits, np.zeros_like(logits[..., :1])], axis=-1))
    return (masses.cumsum(axis=-1) / masses.sum(axis=-1, keepdims=True))[..., :-1]


def logits(values: Array) -> Array:
    return np.log(np.maximum(np.diff(values, prepend=0), 1e-3) / np.maximum(1 - values[..., -1:], 1e-3)).ravel()


def refine(overlaps: Array, x: Array) -> tuple[Array, Array]:
    """The same staircase with one step more. Levels that start apart stay apart."""
    k = len(x)
    old, new = (np.arange(k + 1) + 0.4) / (k + 0.8), (np.arange(k + 2) + 0.4) / (k + 1.8)
    finer = make_interp_spline(old, overlaps, k=1, axis=1)(new)
    middles = (finer[:, 1:] + finer[:, :-1]).mean(axis=0) / 2
    known = np.concatenate([[0], (overlaps[:, 1:] + overlaps[:, :-1]).mean(axis=0) / 2])
    return finer.clip(0.01, (1 + overlaps[:, -1:]) / 2), make_interp_spline(known, [0, *x], k=1)(middles).clip(0.01, 0.95)


def stationary(w: Array, a: Array, t: float, h: float, overlaps: Array, x: Array) -> tuple[Array, Array, float]:
    """The nearby stationary point, and its residual. It is a saddle where S has a negative eigenvalue."""
    steps = len(x)

    def unpack(z: Array) -> tuple[Array, Array]:
        return shares(z[steps:].reshape(len(w), -1)), shares(z[:steps])

    def residual(z: Array) -> Array:
        overlaps, x = unpack(z)
        _, back, slope = functional(w, a, t, h, overlaps, x)
        # Each is divided by the power of the gaps with which it vanishes when two levels merge.
        gaps = np.diff(overlaps, prepend=0)
        excess = back - overlaps
        return np.concatenate([slope / (w @ gaps[:, 1:]) ** 2 / t, (np.diff(excess, prepend=0) / gaps).ravel()])

    fit = least_squares(residual, np.concatenate([logits(x), logits(overlaps)]), xtol=1e-12, ftol=1e-12, gtol=1e-14, max_nfev=60)
    return *unpack(fit.x), abs(fit.fun).max()


def ladder(w: Array, a: Array, t: float, h: float, steps: int) -> tuple[list[float], Array, Array]:
    """The free energy with 0, 1, ... steps, and the last staircase, for a point past the stability threshold."""
    symmetric, none = np.ones((len(w), 1)), np.array([])
    for _ in range(400):
        value, symmetric, _ = functional(w, a, t, h, symmetric, none)
    values = [float(value)]
    overlaps, x = np.tile([0.2, 0.9], (len(w), 1)), np.array([0.2])
    for _ in range(30):
        overlaps = functional(w, a, t, h, overlaps, x)[1]
    for k in range(1, steps + 1):
        overlaps, x, _ = stationary(w, a, t, h, *((overlaps, x) if k == 1 else refine(overlaps, x)))
        values.append(float(functional(w, a, t, h, overlaps, x)[0]))
    return values, overlaps, x


def solve(case: dict[str, Any]) -> dict[str, Any]:
    """An entry of parisi.json. The distance to the limit falls as (2k + 1)^-4."""
    w = np.array(case["weights"], float)
    a = np.array(case["variances"], float) * w
    k = len(case["ladder"]) - 1
    values, overlaps, x = ladder(w, a, case["t"], case["h"], k)
    squares = np.einsum("a,ar,ab,br->r", w, overlaps, a, overlaps)
    return {
        "ladder": values,
        "freeEnergy": values[k] + (values[k] - values[k - 1]) / (((2 * k + 1) / (2 * k - 1)) ** 4 - 1),
        "slopeInT": (w @ a.sum(axis=1) - np.diff(x, prepend=0, append=1) @ squares) / 4,
        "smallestOverlap": overlaps[:, 0].tolist(),
        "largestOverlap": overlaps[:, -1].tolist(),
    }


def blocks() -> None:
    test = Test("core/parisi.rs", "every_rung_and_the_limit_match_the_reference")
    for case in stored("parisi.json"):
        made = solve(case)
        apart = max(np.abs(np.subtract(made[name], case[name])).max() for name in ["ladder", "freeEnergy"])
        test.stored(f"{len(case['weights'])} blocks, t = {case['t']}, h = {case['h']}", made, apart, 3e-7)


def opening_band() -> None:
    """Sites are grouped by their distance from the nearer end, which is not how the product groups them."""
    test = Test("core/parisi.rs", "the_opening_band_matches_the_reference")
    sites = np.arange(1000)
    distances = abs(sites[:, None] - sites)
    s = np.where(distances > 0, np.maximum(151 - distances, 0), 0) / (150 * 151)
    members = np.eye(8)[np.digitize(np.minimum(sites, 999 - sites), [12, 26, 44, 66, 96, 140, 220])]
    sizes = members.sum(axis=0)
    for t, quoted in [(4, "6.06e-4"), (9, "1.0765e-2")]:
        values = ladder(sizes / 1000, members.T @ s @ members / sizes[:, None], t, 0.5, 3)[0]
        test.exact(f"t = {t}", values[0] - values[3], quoted)


if __name__ == "__main__":
    blocks()
    opening_band()
    finish()
