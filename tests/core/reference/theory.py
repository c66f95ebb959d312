"""The paper's formulas: gaussian-means.json, corollary-3.json, and the values that tests quote of the theory."""

from collections.abc import Callable

import mpmath as mp
import numpy as np

from common import model
from common.quotes import Test, finish, stored

mp.mp.dps = 25


def gaussian_mean(f: Callable[[mp.mpf], mp.mpf], variance: mp.mpf, h: mp.mpf) -> mp.mpf:
    """E f(sqrt(variance) xi + h), by adaptive quadrature, to 20 digits of its own size."""
    if variance == 0:
        return f(mp.mpf(h))
    deviation = mp.sqrt(variance)
    # Each f bends where its argument is near 0.
    bends = [(field - h) / deviation for field in (-8, -2, 0, 2, 8)]
    pieces = sorted({-14, -7, -3, 0, 3, 7, 14, *(xi for xi in bends if abs(xi) < 14)})
    # mpmath bounds the absolute error, so the integrand is scaled to about 1.
    size = max(f(deviation * xi + h) * mp.npdf(xi) for xi in pieces)
    return size * mp.quad(lambda xi: f(deviation * xi + h) * mp.npdf(xi) / size, pieces, method="gauss-legendre")


def g(q: mp.mpf, h: mp.mpf) -> mp.mpf:
    return gaussian_mean(lambda x: mp.tanh(x) ** 2, q, h)


def log_cosh(q: mp.mpf, h: mp.mpf) -> mp.mpf:
    return gaussian_mean(lambda x: mp.log(mp.cosh(x)), q, h)


def sech4(q: mp.mpf, h: mp.mpf) -> mp.mpf:
    return gaussian_mean(lambda x: mp.sech(x) ** 4, q, h)


def corollary_3(t: mp.mpf, h: mp.mpf) -> dict[str, mp.mpf]:
    """At the largest root of q = t g(q). Dividing by q takes away the root at 0."""
    if h == 0 and t <= 1:
        q = mp.mpf(0)
    else:
        low = mp.mpf(t) / 2
        while t * g(low, h) < low:
            low /= 2
        q = mp.findroot(lambda q: t * g(q, h) / q - 1, (low, 2 * low), solver="anderson")
    free_energy = mp.log(2) + log_cosh(q, h) + t * (1 - q / t) ** 2 / 4
    return {"q": q, "freeEnergy": free_energy, "stability": t * sech4(q, h)}


def check_row(test: Test, label: str, row: dict[str, float], made: dict[str, mp.mpf]) -> None:
    """To the last two bits of f64, relative to each value."""
    apart = max(abs(row[name] - value) / (value or 1) for name, value in made.items())
    test.stored(label, {name: float(value) for name, value in made.items()}, float(apart), limit=2**-51)


def decimal(number: float) -> mp.mpf:
    """The number as it is written, not its nearest f64."""
    return mp.mpf(repr(number))


def files() -> None:
    test = Test("core/corollaries.rs", "gaussian_means_match_mpmath")
    for row in stored("gaussian-means.json"):
        x = decimal(row["x"])
        h = decimal(row["h"])
        made = {"g": g(x, h), "logcosh": log_cosh(x, h), "sech4": sech4(x, h)}
        check_row(test, f"x = {row['x']}, h = {row['h']}", row, made)

    test = Test("core/corollaries.rs", "corollary_3_holds_on_every_doubly_stochastic_profile")
    for row in stored("corollary-3.json"):
        check_row(test, f"t = {row['t']}, h = {row['h']}", row, corollary_3(decimal(row["t"]), decimal(row["h"])))


def at_the_defaults() -> None:
    t = decimal(model.T)
    h = decimal(model.H)
    limit = corollary_3(t, h)
    free_energy = limit["freeEnergy"]

    test = Test("api/lab.spec.mjs", "solve gives Corollary 3 and the assumptions")
    test.exact("q", limit["q"], "0.15668133115329272")
    test.exact("freeEnergy", free_energy, "0.9549095350433191")
    test.exact("stability", limit["stability"], "0.35571727305110096")
    test = Test("core/corollaries.rs", "corollary_4_is_the_limit_of_a_long_open_band")
    test.exact("LIMIT", free_energy, "0.9549095350433191")
    test = Test("core/laws.rs", "the_direct_gap_is_unbiased_under_another_law")
    test.exact("F", free_energy, "0.954909535")
    test = Test("core/toolbox.rs", "the_sandwich_holds_in_every_sample_of_every_model")
    test.exact("limit for SK", -free_energy, "-0.954909535")

    q = [mp.mpf(0)]
    for _ in range(9):
        q.append(t * g(q[-1], h))
    test = Test("core/corollaries.rs", "lemma_1_converges_at_its_known_rate")
    test.exact("error(9) / error(8)", (q[9] - limit["q"]) / (q[8] - limit["q"]), "0.1805")
    test = Test("core/amp.rs", "a_large_sample_follows_state_evolution")
    for step, quoted in [(1, "0.1281"), (2, "0.1515"), (3, "0.1557")]:
        test.exact(f"meanQ at step {step}", q[step], quoted)
    test.exact("stability", limit["stability"], "0.355717")


def theorem_2(profile: model.Profile) -> float:
    q = model.fixed_point(profile)
    rest = 1 - model.g(q)
    spins = model.gaussian_mean(lambda x: np.log(2 * np.cosh(x + model.H)), q)
    return spins.mean() + model.T / (4 * profile.n) * rest @ profile.matrix(profile.variances) @ rest


def uneven_profiles() -> None:
    test = Test("core/corollaries.rs", "uneven_profiles_match_their_known_values")
    test.exact("F of the band", theorem_2(model.band(256, 8)), "0.9535373")
    bipartite = model.two_sides(4, 12, variance=1 / 12)
    q = model.fixed_point(bipartite)
    test.exact("q on the small side", q[0], "0.13723008")
    test.exact("q on the large side", q[-1], "0.05104966")
    test.exact("F of the two sides", theorem_2(bipartite), "0.8843912881")


def past_the_defaults() -> None:
    # At T = 0.5, t is 4 and H is h/2.
    h = mp.findroot(lambda h: corollary_3(4, h)["stability"] - 1, (1.1, 1.2), tol=1e-20)
    test = Test("core/corollaries.rs", "the_threshold_is_the_de_almeida_thouless_line")
    test.exact("H at T = 0.5", h / 2, "0.569934")
    test = Test("core/theorems.rs", "the_phase_diagram_of_sk_shows_the_de_almeida_thouless_line")
    test.exact("H at T = 0.5", h / 2, "0.569934")

    test = Test("core/views.rs", "the_free_energy_is_a_solid_line_only_where_it_is_proved")
    test.exact("freeEnergy", corollary_3(1.5, 0)["freeEnergy"], "1.066410660358409")


def ferromagnet() -> None:
    """Every coupling of 20 spins is sqrt(t/20), as given values are multiplied by sqrt(t)."""
    n = 20
    coupling = mp.sqrt(model.T / n)
    # With the spins summing to M, their products over pairs sum to (M^2 - n)/2.
    totals = {up: 2 * up - n for up in range(n + 1)}
    z = sum(mp.binomial(n, up) * mp.exp(coupling * (m * m - n) / 2 + model.H * m) for up, m in totals.items())
    test = Test("core/own_profiles.rs", "given_couplings_lead_with_their_own_free_energy")
    test.exact("logZPerSite", mp.log(z) / n, "2.146")
    test.exact("freeEnergy", corollary_3(model.T * (n - 1) / n, model.H)["freeEnergy"], "0.948")


def normal_law() -> None:
    test = Test("core/couplings.rs", "couplings_are_independent_normals")
    for edge, quoted in [(-3, "0.0013499"), (-1, "0.1586553"), (0.5, "0.6914625"), (2, "0.9772499")]:
        test.exact(f"P(z < {edge})", mp.ncdf(edge), quoted)


if __name__ == "__main__":
    files()
    at_the_defaults()
    uneven_profiles()
    past_the_defaults()
    ferromagnet()
    normal_law()
    finish()
