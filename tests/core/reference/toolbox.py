"""The lecture's models, at the views' defaults. Random matrices are drawn whole, not in their tridiagonal forms."""

import mpmath as mp
import numpy as np
from numpy.random import Generator, default_rng
from scipy import optimize, special, stats

from common.estimates import Array, mean, spread
from common.quotes import Test, finish

mp.mp.dps = 30


def spherical_limit(spike: mp.mpf) -> mp.mpf:
    """The limit of -(log Z)/n at beta = 1, for H = <s, W s> + spike s_1^2 with a spike below -1.

    The saddle of z - (1/2) E log(z - x), for x on the semicircle, sticks to the spike's own eigenvalue.
    """
    z = -spike - 1 / spike
    mean_log = mp.quad(lambda x: mp.log(z - x) * mp.sqrt(4 - x * x), [-2, 2]) / (2 * mp.pi)
    return -(z - mean_log / 2 - mp.log(2) / 2 - mp.mpf(1) / 2)


def spherical_observable(n: int, spike: float, rng: Generator) -> float:
    """<s_1^2>/n in one sample at beta = 1.

    With a the eigenvalues of -H, Z is the integral of exp(n z) prod (z - a)^(-1/2) up a line to the right of them.
    The squared coordinate along an eigenvector is the mean of 1/(2 (z - a)) under that integrand.
    """
    noise = rng.standard_normal((n, n))
    energy = (noise + noise.T) / np.sqrt(2 * n)
    energy[0, 0] += spike
    a, vectors = np.linalg.eigh(-energy)
    saddle = optimize.brentq(lambda z: np.mean(1 / (z - a)) - 2, a[-1] + 1e-9, a[-1] + 1)
    # A little past the saddle, the integrand is smooth on the scale 1/n. By |Im z| = 1 it has died away.
    z = saddle + 4 / n + 1j * (np.arange(n) + 0.5) / n
    distances = z[:, None] - a
    exponent = n * z - np.log(distances).sum(axis=1) / 2
    weights = np.exp(exponent - exponent[0].real)
    return (weights @ (1 / (2 * distances)) @ vectors[0] ** 2).real / weights.sum().real / n


def kink(n: int, rng: Generator, samples: int) -> tuple[Array, Array]:
    """Each sample's -(log Z)/(n beta) and mean spin, for Curie-Weiss at beta = 2 in random fields of size 0.3.

    By the Gaussian identity, Z is an integral over one variable x, whose mean is the mean spin.
    """
    beta = 2.0
    step = 0.5 / np.sqrt(n * beta)
    x = np.arange(-2, 2, step)
    fields = 0.3 * rng.standard_normal((samples, n, 1))
    exponents = np.array([np.log(2 * np.cosh(beta * (x + own))).sum(axis=0) for own in fields]) - n * beta * x**2 / 2
    log_z = special.logsumexp(exponents, axis=1) + np.log(step * np.sqrt(n * beta / (2 * np.pi)))
    return -log_z / (n * beta), special.softmax(exponents, axis=1) @ x


def sandwich() -> None:
    test = Test("core/toolbox.rs", "the_sandwich_holds_in_every_sample_of_every_model")
    rng = default_rng(1)
    spike = mp.mpf(-2)
    delta = mp.mpf("0.2")
    limit = spherical_limit(spike)
    test.exact("limit", limit, "-1.24435")
    test.exact("rightChordLimit", (spherical_limit(spike + delta) - limit) / delta, "0.5321")
    test.exact("observableLimit", mp.diff(spherical_limit, spike), "0.5625")
    test.exact("leftChordLimit", (limit - spherical_limit(spike - delta)) / delta, "0.5887")
    observables = [spherical_observable(1024, float(spike), rng) for _ in range(60)]
    test.average("observable1024", mean(observables), "0.5625")
    test.average("observableSpread1024", spread(observables), "0.015")

    for n, quoted_energy, quoted_observable in [(64, "0.020", "0.83"), (1024, "0.005", "0.89")]:
        energies, spins = kink(n, rng, 1000)
        test.average(f"kink: energySpread{n}", spread(energies), quoted_energy)
        test.average(f"kink: observableSpread{n}", spread(spins), quoted_observable)


def resolvent_traces(d: int, rng: Generator, samples: int) -> Array:
    """tr (X'X + 1)^-1 / d, for X of 2d x d entries N(0, 1/d)."""
    matrices = (rng.standard_normal((2 * d, d)) for _ in range(samples))
    return np.array([np.trace(np.linalg.inv(x.T @ x / d + np.eye(d))) / d for x in matrices])


def limiting_spread() -> mp.mpf:
    """d times the standard deviation of that trace, by the central limit theorem for sums over eigenvalues.

    Its square is (1/2) sum k a_k^2, with a_k the cosine coefficients of 1/(x + 1) across Marchenko and Pastur's law.
    """

    def coefficient(k: int) -> mp.mpf:
        return 2 / mp.pi * mp.quad(lambda angle: mp.cos(k * angle) / (4 + mp.sqrt(8) * mp.cos(angle)), [0, mp.pi])

    return mp.sqrt(sum(k * coefficient(k) ** 2 for k in range(1, 30)) / 2)


def wishart() -> None:
    test = Test("core/toolbox.rs", "the_resolvent_fluctuates_by_one_over_d")
    rng = default_rng(2)
    scaled_spread = limiting_spread()
    test.exact("limitingSpread", scaled_spread, "0.25")
    test.average("scaledSpread, at d = 64", spread(resolvent_traces(64, rng, 4000)).times(64), "0.25")
    test.exact("1024 deviation, in the limit", stats.norm.ppf(0.975) * scaled_spread, "0.49")
    # Each of the d singular values s of X adds 1/(s^2 + 1)/d, and moves 1/sqrt(d) as fast as those of sqrt(d) X.
    steepest = -optimize.minimize_scalar(lambda s: -2 * s / (s * s + 1) ** 2, bounds=(0, 2), method="bounded").fun
    test.exact("1024 bound1024", np.sqrt(2 * np.log(2 / 0.05)) * steepest, "1.76")
    test.average("16 (mean16 - limit)", mean(resolvent_traces(16, rng, 60_000) - (np.sqrt(2) - 1)).times(16), "0.075")


def identities() -> None:
    test = Test("core/toolbox.rs", "both_sides_of_each_identity_agree")
    test.exact("truncated", mp.erf(3 / mp.sqrt(2)), "0.99730020393674")
    v = np.array([0.3, -0.7])
    form = v @ np.array([[2, 0.5], [0.5, 1]]) @ v
    test.exact("real", np.exp(form / 2), "1.2586000099")
    test.exact("imaginary", np.exp(-form / 2), "0.7945336025")


def laplace() -> None:
    """Curie-Weiss, where n spins of mean m weigh exp(n (beta m^2 / 2 + h m))."""
    test = Test("core/toolbox.rs", "laplace_s_method_meets_the_exact_sum")
    beta = mp.mpf("1.5")
    h = mp.mpf("0.1")

    def f(x: mp.mpf) -> mp.mpf:
        return -beta * x**2 / 2 + mp.log(2 * mp.cosh(beta * x + h))

    peak = mp.findroot(lambda x: x - mp.tanh(beta * x + h), 1)
    test.exact("maximum", f(peak), "0.8960826028")
    test.exact("correction", mp.log(beta / -mp.diff(f, peak, 2)) / 2, "0.17943")
    for n, quoted in [(10, "0.44092"), (100, "0.18571"), (1000, "0.18003")]:
        means = {up: mp.mpf(2 * up - n) / n for up in range(n + 1)}
        z = sum(mp.binomial(n, up) * mp.exp(n * (beta * m**2 / 2 + h * m)) for up, m in means.items())
        test.exact(f"excess at n = {n}", mp.log(z) - n * f(peak), quoted)


def saddle_point() -> None:
    """The chance that n random signs have the mean 0.6, which takes four fifths of them up."""
    test = Test("core/toolbox.rs", "only_contours_near_the_saddle_keep_their_digits")
    m = mp.mpf("0.6")
    saddle = mp.atanh(m)

    def chance(n: int) -> mp.mpf:
        return mp.binomial(n, 4 * n // 5) / 2**n

    for n, quoted in [(10, "0.95751"), (100, "0.99563"), (1000, "0.99956")]:
        estimate = 2 * mp.exp(n * (mp.log(mp.cosh(saddle)) - m * saddle)) / mp.sqrt(2 * mp.pi * n * (1 - m**2))
        test.exact(f"ratio at n = {n}", chance(n) / estimate, quoted)
    test.exact("10^86 P at n = 1000", chance(1000) * 10**86, "6.17555")


def log10_of_two(n: int, threshold: float) -> mp.mpf:
    """The chance that two random points of the sphere overlap by this much. (1 - Q)/2 has a beta law."""
    shape = mp.mpf(n - 1) / 2
    return mp.log10(mp.betainc(shape, shape, 0, (1 - threshold) / 2, regularized=True))


def log10_of_three(n: int, low: float, high: float) -> float:
    """The chance that all three overlaps lie between low and high.

    Their density is Gamma(n/2)^3 det(Q)^((n - 4)/2) / Gamma_3(n/2). The nodes crowd at low, where it peaks.
    """
    nodes, weights = np.polynomial.legendre.leggauss(100)
    u = (1 + nodes) / 2
    overlaps = low + (high - low) * u**3
    widths = (high - low) * 3 * u**2 * weights / 2
    a, b, c = np.meshgrid(overlaps, overlaps, overlaps, sparse=True)
    exponents = (n - 4) / 2 * np.log(1 + 2 * a * b * c - a * a - b * b - c * c)
    integral = special.logsumexp(exponents, b=np.einsum("i,j,k", widths, widths, widths))
    return (integral + 3 * special.gammaln(n / 2) - special.multigammaln(n / 2, 3)) / np.log(10)


def rate(k: int, overlap: float) -> float:
    """(1/2) log det Q, where k points all have this overlap."""
    return np.linalg.slogdet(np.full((k, k), overlap) + (1 - overlap) * np.eye(k)).logabsdet / 2


def overlaps() -> None:
    test = Test("core/toolbox.rs", "tilted_sampling_follows_the_exact_overlap_law")
    for n, quoted in [(100, "-10.778"), (1000, "-98.491"), (10_000, "-971.181")]:
        test.exact(f"two: log10Exact{n}", log10_of_two(n, 0.6), quoted)
    test.exact("two: rate", rate(2, 0.6), "-0.22314")
    for n, quoted in [(100, "-14.716"), (1000, "-124.387"), (10_000, "-1208.22")]:
        test.exact(f"three: log10Exact{n}", log10_of_three(n, 0.45, 0.55), quoted)
    test.exact("three: rate", rate(3, 0.45), "-0.2769")


if __name__ == "__main__":
    sandwich()
    wishart()
    identities()
    laplace()
    saddle_point()
    overlaps()
    finish()
