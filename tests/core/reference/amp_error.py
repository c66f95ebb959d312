"""Theorem 5: how far AMP and its rivals lie from the exact magnetisations of open bands, and the norm of W."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator, default_rng
from scipy.optimize import minimize_scalar
from scipy.sparse.linalg import eigsh

from common import model
from common.estimates import Array, Estimate, mean
from common.gibbs import by_transfer
from common.model import H, Profile, T, tanh_h
from common.quotes import Test, finish

BAND_LENGTH = 256
ITERATIONS = 12


def belief(coupling: Array, cavity_field: Array) -> Array:
    return np.arctanh(np.tanh(coupling) * tanh_h(cavity_field))


def errors(profile: Profile, names: list[str], rng: Generator, samples: int, law: str = "gaussian") -> list[Estimate]:
    """For each method named, the mean over sites of (m_i - Tanh x_i)^2."""
    coefficients = model.onsager_coefficients(profile, ITERATIONS)
    methods: dict[str, Callable[[Array], Array]] = {
        "amp": lambda w: model.amp(profile.matrix(w), coefficients),
        "naive": lambda w: model.iterate(profile.matrix(w), tanh_h, lambda *_: 0.0, ITERATIONS),
        "tap": lambda w: model.sampled_amp(profile.matrix(w), tanh_h, lambda x: 1 - tanh_h(x) ** 2, ITERATIONS),
        "bp": lambda w: model.pass_messages(profile, w, belief, ITERATIONS),
    }
    couplings = profile.draw(rng, samples, law)
    truth = by_transfer(profile, couplings, H).m
    fields = (np.array([methods[name](w) for w in couplings]) for name in names)
    return [mean(np.mean((truth - tanh_h(x)) ** 2, axis=1)) for x in fields]


def against_k() -> None:
    test = Test("core/theorems.rs", "the_error_of_theorem_5")
    rng = default_rng(1)
    names = ["amp", "naive", "tap", "bp"]
    for k, samples, row in [
        (4, 1000, ["0.0128", "0.056", "0.0110", "0.0011"]),
        (8, 1000, ["0.0087", "0.056", "0.0032", "0.0013"]),
        (16, 600, ["0.0050", "0.051", "0.0013", "0.0010"]),
        (24, 200, ["0.0035", "0.047", "0.0009", "0.0007"]),
    ]:
        for name, made, quoted in zip(names, errors(model.band(BAND_LENGTH, k), names, rng, samples), row):
            # The test says that its values come from 100 samples.
            test.average(f"{name}{k}", made, quoted, made.error_with(100))
    [widest] = errors(model.band(BAND_LENGTH, 32), ["amp"], rng, 20)
    test.average("scaledFloor", widest.times(32), "0.08")


def under_each_law() -> None:
    test = Test("core/proof.rs", "amp_s_error_under_each_law_matches_the_reference")
    rng = default_rng(2)
    for law, at_8, at_16 in [
        ("gaussian", "0.0090", "0.0051"),
        ("rademacher", "0.0019", "0.0015"),
        ("uniform", "0.0048", "0.0030"),
        ("laplace", "0.017", "0.010"),
    ]:
        for k, samples, quoted in [(8, 2000, at_8), (16, 600, at_16)]:
            [made] = errors(model.band(BAND_LENGTH, k), ["amp"], rng, samples, law)
            test.average(f"{law}{k}", made, quoted)


def norm_bound(n: int, k: int) -> float:
    """Bandeira and van Handel's, as in section 2.3.1 of the paper with sqrt(t) in front, at its best delta."""

    def bound(delta: float) -> float:
        return np.sqrt(T) * (1 + delta) * (2 + 6 * np.sqrt(np.log(n) / (k * np.log1p(delta))))

    return minimize_scalar(bound, bounds=(1e-6, 0.5), method="bounded").fun


def norms() -> None:
    test = Test("core/proof.rs", "the_norm_grows_with_n_but_amp_s_error_does_not")
    rng = default_rng(3)
    wide = model.band(2000, 256)
    start = rng.standard_normal(wide.n)
    tops = [eigsh(wide.matrix(w), 1, v0=start, tol=1e-4, return_eigenvectors=False)[0] for w in wide.draw(rng, 30)]
    test.average("norm256", mean(np.abs(tops)), "1.55")
    for k, quoted in [(4, "17.4"), (16, "9.9"), (64, "6.0"), (256, "4.0")]:
        test.exact(f"bound{k}", norm_bound(wide.n, k), quoted)
    for n, samples in [(100, 1000), (1000, 200), (10_000, 20), (100_000, 6)]:
        [made] = errors(model.band(n, 4), ["amp"], rng, samples)
        test.between(f"amp{n}", made, "0.011", "0.016")


if __name__ == "__main__":
    against_k()
    under_each_law()
    norms()
    finish()
