"""Exact Gibbs measures, for many samples at once. Arrays have a row for each sample."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .estimates import Array
from .model import Profile


@dataclass(frozen=True)
class Gibbs:
    log_z: Array
    m: Array
    correlations: Array
    """<s_i s_j> for each pair of the profile."""


def all_states(count: int) -> Array:
    """A row for each state of some spins. Spin b is up where bit b of the row's number is set."""
    return 2.0 * (np.arange(2**count)[:, None] >> np.arange(count) & 1) - 1


def in_batches(solve: Callable[[Array, Array], Gibbs], couplings: Array, fields: Array, size: int) -> Gibbs:
    parts = [solve(couplings[k : k + size], fields[k : k + size]) for k in range(0, len(couplings), size)]
    return Gibbs(
        np.concatenate([part.log_z for part in parts]),
        np.concatenate([part.m for part in parts]),
        np.concatenate([part.correlations for part in parts]),
    )


def by_enumeration(profile: Profile, couplings: Array, fields: ArrayLike) -> Gibbs:
    """The sum over all states, for about a dozen spins."""
    spins = all_states(profile.n)
    products = spins[:, profile.rows] * spins[:, profile.cols]

    def solve(couplings: Array, fields: Array) -> Gibbs:
        weights = np.exp(couplings @ products.T + fields @ spins.T)
        z = weights.sum(axis=1, keepdims=True)
        return Gibbs(np.log(z[:, 0]), weights @ spins / z, weights @ products / z)

    return in_batches(solve, couplings, np.broadcast_to(fields, (len(couplings), profile.n)), 64)


def by_transfer(profile: Profile, couplings: Array, fields: ArrayLike) -> Gibbs:
    """The transfer matrix, for a profile whose pairs lie at most about 16 sites apart.

    Spins are added from left to right. A state is the last `width` of them, with the newest in bit 0.
    The spins before the first site are coupled to nothing.
    """
    later = np.maximum(profile.rows, profile.cols)
    bits = np.abs(profile.rows - profile.cols) - 1
    width = bits.max() + 1
    spins = all_states(width)

    def solve(couplings: Array, fields: Array) -> Gibbs:
        count = len(couplings)
        backwards = np.zeros((profile.n, count, width))
        backwards[later, :, bits] = couplings.T

        def weight_of_up(i: int) -> Array:
            """Of spin i, given each state before it. That of a spin down is one over this."""
            return np.exp(backwards[i] @ spins.T + fields[:, i, None])

        def without_oldest(weights: Array) -> Array:
            return np.add(*np.hsplit(weights, 2))

        # The chance of each state before site i, in the system of the sites before i.
        left = [np.full((count, len(spins)), 1 / len(spins))]
        log_z = np.zeros(count)
        for i in range(profile.n):
            up = weight_of_up(i)
            weights = np.stack([without_oldest(left[i] / up), without_oldest(left[i] * up)], axis=2).reshape(count, -1)
            total = weights.sum(axis=1, keepdims=True)
            log_z += np.log(total[:, 0])
            left.append(weights / total)

        # The weight of all that follows each state, up to a factor.
        right = np.ones((count, len(spins)))
        m = np.empty((count, profile.n))
        correlations = np.empty_like(backwards)
        for i in reversed(range(profile.n)):
            up = weight_of_up(i)
            if_down = np.tile(right[:, 0::2], 2) / up
            if_up = np.tile(right[:, 1::2], 2) * up
            right = if_up + if_down
            total = np.vecdot(left[i], right)[:, None]
            signed = left[i] * (if_up - if_down) / total
            m[:, i] = signed.sum(axis=1)
            correlations[i] = signed @ spins
            right /= total
        return Gibbs(log_z, m, correlations[later, :, bits].T)

    size = max(1, min(2**14, 2**23 // profile.n) // len(spins))
    return in_batches(solve, couplings, np.broadcast_to(fields, (len(couplings), profile.n)), size)
