#!/usr/bin/env python3
"""Times what a user would run instead of glasslab, natively, on one core.

    python peers.py JOB N K        prints {"usual": ms, "tuned": ms}

K is the half-width of a band, or the mean degree of a sparse profile.

"usual" is the script a competent researcher writes: float64, CSR, Gauss-Hermite.
"tuned" is the fastest NumPy/SciPy form found: float32 BLAS on packed storage,
structure in S exploited, g from a table. Jobs that time dwave-samplers or
JAX print "library". Every job runs at t = 0.5, h = 0.3; the best of three runs counts.
"""

import json
import os
import sys
import time

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import scipy.sparse as sp
from scipy.linalg import blas
from scipy.ndimage import uniform_filter1d
from scipy.sparse.linalg import LinearOperator, eigsh

T, H, ITERATIONS = 0.5, 0.3, 30
NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(40)
WEIGHTS /= WEIGHTS.sum()
rng = np.random.default_rng(1)


def mean_of(f, q):
    return f(np.sqrt(q)[:, None] * NODES + H) @ WEIGHTS


def g(q):
    return mean_of(lambda x: np.tanh(x) ** 2, q)


def log_cosh_mean(q):
    return mean_of(lambda x: np.log(np.cosh(x)), q)


def sech4_mean(q):
    return mean_of(lambda x: np.cosh(x) ** -4, q)


def tabulated(f, top, degree):
    """f on [0, top] as a polynomial, evaluated in place by Horner's rule."""
    fit = np.polynomial.Chebyshev.interpolate(f, degree, [0, top])
    coefficients = fit.convert(kind=np.polynomial.Polynomial).coef.tolist()

    def evaluate(q):
        value = np.full_like(q, coefficients[-1])
        for c in coefficients[-2::-1]:
            value *= q
            value += c
        return value

    return evaluate


def amp(w_times, s_times, g, n, species, dtype):
    """State evolution on `species` distinct sites, and the AMP iterates on n."""
    row_sums = T * s_times(np.ones(species, dtype))
    q = row_sums * float(np.tanh(H) ** 2)
    previous = np.full(n, np.tanh(H), dtype)
    m = np.tanh(w_times(previous) + H)
    for _ in range(ITERATIONS - 1):
        q = T * s_times(g(q))
        m, previous = np.tanh(w_times(m) - (row_sums - q) * previous + H), m
    return m


def solve(s, g, log_cosh_mean, sech4_mean):
    """The fixed point to 1e-12, the free energy, and the stability number to 1e-6."""
    n = s.shape[0]
    q, previous = np.zeros(n), np.ones(n)
    while np.abs(q - previous).max() > 1e-12:
        q, previous = T * (s @ g(q)), q
    rest, root = 1 - g(q), np.sqrt(T * sech4_mean(q))
    energy = np.log(2) + log_cosh_mean(q).mean() + T / (4 * n) * rest @ (s @ rest)
    operator = LinearOperator((n, n), lambda v: root * (s @ (root * v)), dtype=float)
    return energy, eigsh(operator, 1, which="LA", v0=np.ones(n), ncv=8, tol=1e-6)[0][0]


def symmetric(n, rows, cols, values):
    upper = sp.coo_array((values, (rows, cols)), shape=(n, n)).tocsr()
    return upper + upper.T


def random_profile(n, k):
    """An unstructured profile with uneven weights and mean degree k."""
    rows, cols = rng.integers(n, size=(2, n * k // 2), dtype=np.int32)
    keep = rows != cols
    return rows[keep], cols[keep], rng.uniform(0.5, 1.5, keep.sum()) / k


def amp_band(n, k):
    def usual():
        offsets = range(1, k + 1)
        s = sp.diags([np.full(n - d, 0.5 / k) for d in offsets], offsets, format="csr")
        w = s.copy()
        w.data = np.sqrt(T * s.data) * rng.standard_normal(s.nnz)
        amp((w + w.T).dot, (s + s.T).dot, g, n, n, np.float64)

    def tuned():
        w = rng.standard_normal((n, k + 1), dtype=np.float32)
        w *= (T * 0.5 / k) ** 0.5
        w[:, k] = 0

        def s_times(v):
            return (uniform_filter1d(v, 2 * k + 1, mode="constant") * (2 * k + 1) - v) * (0.5 / k)

        amp(lambda m: blas.ssbmv(k, 1, w.T, m), s_times, tabulated(g, T, 7), n, n, np.float32)

    return {"usual": usual, "tuned": tuned, "library": amp_band_jax(n, k)}


def amp_band_jax(n, k):
    """One fused XLA program, compiled beforehand. Its Onsager coefficient is a constant, which favours it."""
    os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"
    import jax
    import jax.numpy as jnp

    @jax.jit
    def run(key):
        w = jax.random.normal(key, (k, n + k)) * (T * 0.5 / k) ** 0.5

        def step(state, _):
            m, previous = state
            p = jnp.pad(m, k)
            terms = (w[d - 1, k:] * p[k + d :][:n] + w[d - 1, k - d :][:n] * p[k - d :][:n] for d in range(1, k + 1))
            return (jnp.tanh(sum(terms) - 0.44 * previous + H), m), None

        return jax.lax.scan(step, (jnp.full(n, np.tanh(H)), jnp.zeros(n)), None, ITERATIONS)[0][0]

    run(jax.random.PRNGKey(0)).block_until_ready()
    return lambda: run(jax.random.PRNGKey(1)).block_until_ready()


def amp_dense(n, _k):
    def s_times(v):
        return v * ((n - 1) / n)

    def usual():
        w = np.triu(rng.standard_normal((n, n)), 1) * (T / n) ** 0.5
        amp((w + w.T).dot, s_times, g, n, 1, np.float64)

    def tuned():
        w = rng.standard_normal(n * (n + 1) // 2, dtype=np.float32)
        w *= (T / n) ** 0.5
        w[np.cumsum(np.arange(1, n + 1)) - 1] = 0
        amp(lambda m: blas.sspmv(n, 1, w, m), s_times, tabulated(g, T, 7), n, 1, np.float32)

    return {"usual": usual, "tuned": tuned}


def amp_sparse(n, k):
    rows, cols, values = random_profile(n, k)

    def run(dtype, g):
        s = values.astype(dtype)
        w = np.sqrt(T * s) * rng.standard_normal(s.size, dtype=dtype)
        amp(symmetric(n, rows, cols, w).dot, symmetric(n, rows, cols, s).dot, g, n, n, dtype)

    return {"usual": lambda: run(np.float64, g), "tuned": lambda: run(np.float32, tabulated(g, 1, 7))}


def solve_sparse(n, k):
    rows, cols, values = random_profile(n, k)
    means = (g, log_cosh_mean, sech4_mean)
    return {
        "usual": lambda: solve(symmetric(n, rows, cols, values), *means),
        "tuned": lambda: solve(symmetric(n, rows, cols, values), *(tabulated(f, 0.5, 16) for f in means)),
    }


def band_model(n, k):
    import dimod

    pairs = [(i, j) for i in range(n) for j in range(i + 1, min(n, i + k + 1))]
    w = rng.standard_normal(len(pairs)) * (T / min(n, 2 * k)) ** 0.5
    return dimod.BQM(dict.fromkeys(range(n), -H), dict(zip(pairs, -w)), 0, "SPIN")


def exact(n, k):
    """log Z and the marginals of a band of half-width k; k >= n - 1 is dense."""
    from dwave.samplers import TreeDecompositionSampler

    model, sampler = band_model(n, k), TreeDecompositionSampler()
    return {"library": lambda: sampler.sample(model, beta=1, marginals=True, elimination_order=list(range(n)))}


def monte_carlo(n, k):
    """16 chains of 1,000 heat-bath sweeps on a band of half-width k."""
    from dwave.samplers import SimulatedAnnealingSampler

    model, sampler = band_model(n, k), SimulatedAnnealingSampler()
    options = {"beta_schedule_type": "custom", "beta_schedule": [1.0] * 1000, "proposal_acceptance_criteria": "Gibbs"}
    return {"library": lambda: sampler.sample(model, num_reads=16, **options)}


def stream(size, _k):
    """Reads `size` bytes 100 times, as fast as native BLAS can."""
    values = np.ones(size // 4, np.float32)
    return {"tuned": lambda: [values @ values for _ in range(100)]}


def best_ms(run):
    times = []
    while len(times) < 7 and sum(times) < 5:
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return round(1e3 * min(times), 1)


JOBS = {
    "amp-band": amp_band,
    "amp-dense": amp_dense,
    "amp-sparse": amp_sparse,
    "solve-sparse": solve_sparse,
    "exact": exact,
    "monte-carlo": monte_carlo,
    "stream": stream,
}

if __name__ == "__main__":
    job, n, k = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    print(json.dumps({name: best_ms(run) for name, run in JOBS[job](n, k).items()}))
