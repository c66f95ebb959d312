"""The first half of the proof: Guerra's interpolation, and the mean squares of Lemmas 6, 7 and 8."""

import numpy as np
from numpy.random import default_rng

from common import guerra, model
from common.estimates import Array, mean
from common.gibbs import by_enumeration, by_transfer
from common.model import H, Profile, T
from common.quotes import Test, finish


def with_more_pairs(profile: Profile, reach: int) -> Profile:
    """The same S, with a 0 listed for each other pair within reach, so that a solver gives its correlation too."""
    pairs = model.at_distances(profile.n, range(1, reach + 1), 0.0)
    variances = profile.matrix(profile.variances).toarray()[pairs.rows, pairs.cols]
    return Profile(profile.n, pairs.rows, pairs.cols, variances)


def interpolation() -> None:
    test = Test("core/proof.rs", "guerra_s_remainder_has_parts_of_both_signs")
    rng = default_rng(1)
    profile = with_more_pairs(model.two_sides(6, 6, variance=1 / 6), reach=11)
    s = profile.matrix(profile.variances).toarray()
    q = model.fixed_point(profile)
    rest = 1 - model.g(q)
    test.exact("phi0", model.gaussian_mean(lambda x: np.log(2 * np.cosh(x + H)), q).mean(), "0.873021")
    test.exact("slope", T / (4 * profile.n) * rest @ s @ rest, "0.081888")

    eigenvalues, vectors = np.linalg.eigh(s)
    positive = vectors * np.maximum(eigenvalues, 0) @ vectors.T
    end = guerra.measures(profile, by_enumeration, 1.0, rng, 20_000)
    for name, matrix, quoted in [
        ("remainderAt1", s, "0.0104"),
        ("positiveAt1", positive, "0.0185"),
        ("negativeAt1", s - positive, "-0.0080"),
    ]:
        test.average(name, mean(guerra.remainder(profile, end, matrix)), quoted)
    test.average("remainder", mean(guerra.gaps(profile, by_enumeration, rng, 20_000)), "0.00523")


def cavity_squares() -> None:
    """On a band of 96 sites with K = 8, as means over its eight central sites i and their neighbours j."""
    test = Test("core/proof.rs", "the_cavity_estimates_match_the_reference")
    band = model.band(96, 8)
    # Two neighbours of one site may lie 8 apart.
    wide = with_more_pairs(band, reach=8)
    q = model.fixed_point(band)
    couplings = wide.draw(default_rng(2), 4000)
    whole = by_transfer(wide, couplings, H)
    m = whole.m
    column = {(i, j): k for k, pair in enumerate(zip(wide.rows, wide.cols)) for i, j in (pair, pair[::-1])}
    of_band = couplings[:, [column[pair] for pair in zip(band.rows, band.cols)]]

    def correlation(i: int, j: int) -> Array:
        return np.ones(len(m)) if i == j else whole.correlations[:, column[i, j]]

    def squares(i: int) -> list[Array]:
        around = [j for j in range(i - 4, i + 5) if j != i]
        without = by_transfer(band, of_band * ((band.rows != i) & (band.cols != i)), H).m
        cavity_field = sum(couplings[:, column[i, j]] * without[:, j] for j in around)
        # R_12(i) is t times the mean over j of s_j^1 s_j^2, and the two replicas are independent.
        overlap = T * np.mean(m[:, around] ** 2, axis=1)
        squared_overlap = T**2 * np.mean([correlation(j, k) ** 2 for j in around for k in around], axis=0)
        return [
            np.mean([(correlation(i, j) - m[:, i] * m[:, j]) ** 2 for j in around], axis=0),
            (m[:, i] - np.tanh(cavity_field + H)) ** 2,
            np.mean((m - without)[:, around] ** 2, axis=1),
            squared_overlap - 2 * q[i] * overlap + q[i] ** 2,
        ]

    quotes = {"covariance8": "0.030", "cavity8": "3.6e-4", "removal8": "0.012", "overlap8": "0.056"}
    for (name, quoted), samples in zip(quotes.items(), np.mean([squares(i) for i in range(44, 52)], axis=0)):
        test.average(name, mean(samples), quoted)


if __name__ == "__main__":
    interpolation()
    cavity_squares()
    finish()
