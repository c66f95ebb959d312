"""The free energy against exact answers: the gap of Theorem 2, and the difference of Corollary 4."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator, default_rng

from common import guerra, model
from common.estimates import Array, Estimate, mean
from common.gibbs import by_enumeration, by_transfer
from common.model import H, Profile, T
from common.quotes import Test, finish

BAND_LENGTH = 256


def check_the_solvers() -> None:
    """Every average over bands rests on the transfer matrix, so it is first set against the sum over all states."""
    rng = default_rng(1)
    for profile in (model.band(11, 6), model.bipartite_band(12, 8), folded(model.ring(12, 4))):
        couplings = 3 * profile.draw(rng, 5)
        fields = rng.standard_normal((5, profile.n))
        found = by_transfer(profile, couplings, fields)
        for name, expected in vars(by_enumeration(profile, couplings, fields)).items():
            np.testing.assert_allclose(getattr(found, name), expected, rtol=0, atol=1e-12)


def heuristic(profile: Profile) -> float:
    """The formula at the head of src/theory/fluctuations.rs, from the eigenvalues of tS."""
    # Corollary 3's q is that of any profile whose rows sum to 1.
    q = model.fixed_point(model.complete(1))[0]
    a = model.gaussian_mean(lambda x: np.cosh(x + H) ** -2, q)
    b = model.gaussian_mean(lambda x: np.cosh(x + H) ** -4, q)
    c = 3 * b - 2 * a
    mu = np.linalg.eigvalsh(T * profile.matrix(profile.variances).toarray())
    terms = 3 / 4 * np.log(1 - mu * b) - np.log(1 - mu * c) / 2 + (a * a - c) * mu / (4 * (1 - mu * c))
    return -float(terms.mean())


def gap_of_theorem_2() -> None:
    """In thousandths."""
    test = Test("core/theorems.rs", "the_gap_of_theorem_2")
    rng = default_rng(2)
    gaps = {}
    for name, profile, solve, samples, quoted, quoted_error, quoted_heuristic in [
        ("band4", model.band(BAND_LENGTH, 4), by_transfer, 8000, "7.69", 0.08, "9.44"),
        ("band8", model.band(BAND_LENGTH, 8), by_transfer, 6000, "4.37", 0.01, "4.93"),
        ("band16", model.band(BAND_LENGTH, 16), by_transfer, 1000, "2.33", 0.01, "2.50"),
        ("band24", model.band(BAND_LENGTH, 24), by_transfer, 100, "1.55", 0.02, "1.67"),
        ("bipartite8", model.bipartite_band(BAND_LENGTH, 8), by_transfer, 1500, "3.90", 0.01, "4.25"),
        ("sk11", model.complete(11), by_enumeration, 15_000, "3.57", 0.04, "4.04"),
    ]:
        gaps[name] = mean(guerra.gaps(profile, solve, rng, samples))
        test.average(f"{name} gap", gaps[name].times(1000), quoted, quoted_error)
        test.exact(f"{name} heuristic", 1000 * heuristic(profile), quoted_heuristic)
    test.average("bandGuerra8", gaps["band8"], "0.00437", 1e-5)
    test.between("bandSlope", slope({k: gaps[f"band{k}"] for k in (4, 8, 16, 24)}), "-1.1", "-0.75")


def slope(points: dict[int, Estimate]) -> Estimate:
    """Of the least-squares line, in logs of both axes."""
    x = np.log(list(points))
    weights = (x - x.mean()) / np.sum((x - x.mean()) ** 2)
    values = np.array([point.value for point in points.values()])
    errors = np.array([point.error for point in points.values()])
    return Estimate(weights @ np.log(values), float(np.linalg.norm(weights * errors / values)), len(points))


def folded(ring: Profile) -> Profile:
    """The ring with its sites in the order 0, n - 1, 1, n - 2, ..., which makes it a band of twice the width."""
    sites = np.arange(ring.n)
    place = np.minimum(2 * sites, 2 * (ring.n - sites) - 1)
    return replace(ring, rows=place[ring.rows], cols=place[ring.cols])


def ring_minus_band(n: int, k: int, rng: Generator, samples: int) -> Array:
    """On the same couplings. The ring takes both signs of its wrapping bonds, which are equally likely."""
    ring = model.ring(n, k)
    wraps = ring.cols - ring.rows > k // 2
    couplings = ring.draw(rng, samples)
    closed = by_transfer(folded(ring), couplings, H).log_z
    twisted = by_transfer(folded(ring), np.where(wraps, -couplings, couplings), H).log_z
    band = by_transfer(model.band(n, k), couplings[:, ~wraps], H).log_z
    return ((closed + twisted) / 2 - band) / n


def difference_of_corollary_4() -> None:
    test = Test("core/theorems.rs", "the_difference_of_corollary_4")
    rng = default_rng(3)
    for n, quoted in [(32, "0.01055"), (64, "0.00537"), (128, "0.00271")]:
        # The test grants these values an error of 2%.
        test.average(f"difference{n}", mean(ring_minus_band(n, 8, rng, 2000)), quoted, 0.02 * float(quoted))


if __name__ == "__main__":
    check_the_solvers()
    gap_of_theorem_2()
    difference_of_corollary_4()
    finish()
