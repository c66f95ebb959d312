"""The second half of the proof: the polynomial for Tanh, and the six algorithms of section 2.3 of the paper."""

import itertools
import math

import numpy as np
from numpy.polynomial import HermiteE, Polynomial
from numpy.random import Generator, default_rng

from common import model
from common.estimates import Array, Estimate, mean
from common.gibbs import by_enumeration
from common.model import NODES, WEIGHTS, H, Profile, T, gaussian_mean, tanh_h
from common.quotes import Test, finish

DEGREE = 9
DEPTH = 3


def fit(degree: int, width: float = 1.0) -> Polynomial:
    """Tanh's Hermite series under N(0, width^2), with its constant term reset to tanh h."""
    values = WEIGHTS * tanh_h(width * NODES)
    series = [values @ HermiteE.basis(k)(NODES) / math.factorial(k) for k in range(degree + 1)]
    coefficients = HermiteE(series).convert(kind=Polynomial).coef.astype(float) / width ** np.arange(degree + 1)
    return Polynomial([np.tanh(H), *coefficients[1:]])


def worst_mean_square(f: model.Function, reach: float) -> float:
    """The largest E f(alpha xi)^2 for alpha up to reach."""
    return gaussian_mean(lambda x: f(x) ** 2, np.linspace(0, reach, 201) ** 2).max()


def value_error(p: Polynomial, reach: float) -> float:
    return worst_mean_square(lambda x: p(x) - tanh_h(x), reach)


def slope_error(p: Polynomial, reach: float) -> float:
    return worst_mean_square(lambda x: p.deriv()(x) - (1 - tanh_h(x) ** 2), reach)


def fits() -> None:
    test = Test("core/proof.rs", "the_polynomial_matches_the_reference")
    for power, quoted in enumerate(["0.4621", "0.7038", "-0.0840", "-0.0473"]):
        test.exact(f"the cubic's x^{power}", fit(3).coef[power], quoted)
    for degree, value, slope, wide in [
        (3, "1.4e-2", "3.8e-2", "4.0e-2"),
        (5, "4.1e-3", "1.5e-2", "1.7e-2"),
        (9, "5.0e-4", "2.9e-3", "4.1e-3"),
        (15, "3.4e-5", "3.3e-4", "6.9e-4"),
        (21, "3.2e-6", "4.9e-5", "1.4e-4"),
    ]:
        test.exact(f"degree {degree}, value", value_error(fit(degree), 1), value)
        test.exact(f"degree {degree}, slope", slope_error(fit(degree), 1), slope)
        test.exact(f"degree {degree}, wide", value_error(fit(degree, np.sqrt(2)), np.sqrt(2)), wide)
    test.exact("a narrow fit, used widely", value_error(fit(9, 0.4), 1), "22")


def evolution(f: model.Function) -> Array:
    """Equation 17 with its square restored, for rows that sum to 1."""
    q = [0.0]
    for _ in range(60):
        q.append(T * float(gaussian_mean(lambda x: f(x) ** 2, q[-1])))
    return np.array(q)


def blow_ups(p: Polynomial, k: int, rng: Generator, samples: int) -> Estimate:
    """The share of rings on which polynomial AMP has passed 1000 at some site by step 10."""
    ring = model.ring(2000, k)
    with np.errstate(over="ignore", invalid="ignore"):
        ends = [model.sampled_amp(ring.matrix(w), p, p.deriv(), 10) for w in ring.draw(rng, samples)]
    return mean([not np.all(np.abs(z) <= 1000) for z in ends])


def iterates() -> None:
    test = Test("core/proof.rs", "polynomial_iterates_look_gaussian_unless_they_blow_up")
    own = evolution(fit(DEGREE))
    test.exact("limit", own[-1], "0.162378")
    test.exact("gap", np.abs(own - evolution(tanh_h)).max(), "0.0057")

    rng = default_rng(1)
    percent = blow_ups(fit(3, 0.4), 4, rng, 1000).times(100)
    test.average("cubic4, in percent", percent, "70", percent.error_with(20))
    test.exact("cubic16, as a share", blow_ups(fit(3, 0.4), 16, rng, 200).value, "0.0")
    test.exact("blowUps4, as a share", blow_ups(fit(DEGREE), 4, rng, 200).value, "0.0")


def self_avoiding(w: Array, p: Polynomial, i: int) -> float:
    """Equation 15 at depth 3: the sum over the paths i, j, k, l that visit no site twice."""
    j = np.flatnonzero(w[i])
    k = np.setdiff1d(np.flatnonzero(w[j].any(axis=0)), i)
    steps = w[np.ix_(j, k)]
    # A row for each j and a column for each k. The sum over l leaves out i and j.
    first = p(0) * (w[k].sum(axis=1) - w[i, k] - steps)
    return w[i, j] @ p(np.sum(steps * p(first), axis=1))


def on_rings(test: Test) -> None:
    rng = default_rng(2)
    p = fit(DEGREE)
    roots = range(0, 256, 8)
    for k, quoted_loops, quoted_echo in [
        (8, "2.2e-3", "3.2e-3"),
        (16, "1.2e-3", "8.4e-4"),
        (32, "6.8e-4", "1.9e-4"),
        (64, "3.4e-4", "4.9e-5"),
    ]:
        ring = model.ring(256, k)
        loops = []
        echo = []
        for couplings in ring.draw(rng, 300):
            w = ring.matrix(couplings)
            dense = w.toarray()
            z_check = model.pass_messages(ring, couplings, lambda w, y: w * p(y), DEPTH)
            loops.append(np.mean([(self_avoiding(dense, p, i) - z_check[i]) ** 2 for i in roots]))
            echo.append(np.mean((z_check - model.sampled_amp(w, p, p.deriv(), DEPTH)) ** 2))
        test.average(f"loopsRing{k}", mean(loops), quoted_loops)
        test.average(f"echoRing{k}", mean(echo), quoted_echo)


def along_paths(w: Array, starts: dict[frozenset[int], Array], path: tuple[int, ...]) -> float:
    """The field at the end of a path, summed over its self-avoiding continuations, as in equation 14.

    `starts` has the magnetisations that begin the sum, for each set of sites that a whole path can take away.
    """
    others = [j for j in range(len(w)) if j not in path]
    if frozenset(path) in starts:
        return float(w[path[-1], others] @ starts[frozenset(path)][others])
    return float(w[path[-1], others] @ tanh_h(np.array([along_paths(w, starts, (*path, j)) for j in others])))


def from_site_0(profile: Profile, couplings: Array, depth: int) -> tuple[float, float]:
    """The field of site 0 from the exact cavities, and that from Tanh 0."""
    sets = [frozenset({0, *others}) for others in itertools.combinations(range(1, profile.n), depth - 1)]
    is_gone = np.array([[site in gone for site in range(profile.n)] for gone in sets])
    cavities = by_enumeration(profile, couplings * ~(is_gone[:, profile.rows] | is_gone[:, profile.cols]), H).m
    w = profile.matrix(couplings).toarray()
    y = along_paths(w, dict(zip(sets, cavities)), (0,))
    x_tilde = along_paths(w, dict.fromkeys(sets, np.full(profile.n, np.tanh(H))), (0,))
    return y, x_tilde


def on_the_complete_graph(test: Test) -> None:
    """Its 12 sites are alike, so one stands for all."""
    profile = model.complete(11)
    samples = profile.draw(default_rng(3), 3000)
    m = by_enumeration(profile, samples, H).m[:, 0]
    y, x_tilde = np.transpose([from_site_0(profile, couplings, 2) for couplings in samples])
    test.average("startDepth2", mean((y - x_tilde) ** 2), "1.2e-2")
    y, x_tilde = np.transpose([from_site_0(profile, couplings, 3) for couplings in samples])
    test.average("startDepth3", mean((y - x_tilde) ** 2), "3.5e-3")
    test.average("truthDepth3", mean((m - tanh_h(y)) ** 2), "7e-4")

    p = fit(DEGREE)
    coefficients = model.onsager_coefficients(profile, DEPTH)
    matrices = map(profile.matrix, samples)
    changes = [model.sampled_amp(w, p, p.deriv(), DEPTH) - model.amp(w, coefficients) for w in matrices]
    test.average("ampDepth3", mean(np.mean(np.square(changes), axis=1)), "1.3e-2")


def links_of_the_chain() -> None:
    test = Test("core/proof.rs", "the_links_of_the_chain_match_the_reference")
    on_rings(test)
    on_the_complete_graph(test)


if __name__ == "__main__":
    fits()
    iterates()
    links_of_the_chain()
    finish()
