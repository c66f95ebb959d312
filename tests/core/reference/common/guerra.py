"""Guerra's interpolation: couplings sqrt(u) W and fields h + sqrt((1 - u) q_i) xi_i."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from .estimates import Array
from .gibbs import Gibbs
from .model import H, Profile, T, fixed_point, g

Solver = Callable[[Profile, Array, Array], Gibbs]


def measures(profile: Profile, solve: Solver, u: float, rng: Generator, samples: int) -> Gibbs:
    noise = np.sqrt((1 - u) * fixed_point(profile)) * rng.standard_normal((samples, profile.n))
    return solve(profile, np.sqrt(u) * profile.draw(rng, samples), H + noise)


def remainder(profile: Profile, gibbs: Gibbs, matrix: Array) -> Array:
    """Each sample's (t/4n) sum_ij matrix_ij (<s_i s_j>^2 - g_j m_i^2 - g_i m_j^2 + g_i g_j).

    With S as the matrix, its mean is rem(u). Off its diagonal, the matrix must be 0 outside the profile's pairs.
    """
    overlaps = g(fixed_point(profile))
    squares = 2 * gibbs.correlations**2 @ matrix[profile.rows, profile.cols] + np.trace(matrix)
    return T / (4 * profile.n) * (squares + (overlaps - 2 * gibbs.m**2) @ matrix @ overlaps)


def gaps(profile: Profile, solve: Solver, rng: Generator, samples: int) -> Array:
    """Samples of F - F_n, the integral of rem(u).

    At this t, rem is nearly a parabola, and three Gauss-Legendre nodes are exact to the fifth degree.
    """
    s = profile.matrix(profile.variances).toarray()
    nodes, weights = np.polynomial.legendre.leggauss(3)
    return weights / 2 @ [remainder(profile, measures(profile, solve, u, rng, samples), s) for u in (1 + nodes) / 2]
