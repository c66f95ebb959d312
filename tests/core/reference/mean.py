"""A mean, a hidden pattern and a hint, where every row of S sums to 1: mean.json."""

import numpy as np

from common.quotes import Test, finish, stored

# The trapezoid rule converges faster than any power for a smooth integrand with Gaussian tails.
XI = np.linspace(-12, 12, 2401)
WEIGHTS = np.exp(-XI * XI / 2) / np.exp(-XI * XI / 2).sum()


def solution(t: float, h: float, mean: float, planted: bool, hint: float) -> dict[str, float]:
    """By plain iteration from M = Q = 1, which finds the branch that is aligned with the pattern."""
    signs = np.array([[1.0], [-1.0]] if planted else [[1.0]])
    magnetisation = overlap = 1.0
    for _ in range(5000):
        y = signs * h + hint + mean * magnetisation + np.sqrt(t * overlap + hint) * XI
        magnetisation = (np.tanh(y) @ WEIGHTS).mean()
        overlap = (np.tanh(y) ** 2 @ WEIGHTS).mean()
    spins = (np.logaddexp(y, -y) @ WEIGHTS).mean()
    return {
        "q": t * overlap,
        "magnetisation": magnetisation,
        "freeEnergy": spins + t * (1 - overlap) ** 2 / 4 - mean * magnetisation**2 / 2,
        "stability": t * (np.cosh(y) ** -4 @ WEIGHTS).mean(),
    }


if __name__ == "__main__":
    test = Test("core/signal.rs", "solve_meets_the_reference")
    for row in stored("mean.json"):
        made = solution(row["t"], row["h"], row["mean"], row.get("planted", False), row.get("hint", 0))
        apart = max(abs(row[name] - value) for name, value in made.items())
        test.stored(f"t = {row['t']}, h = {row['h']}, mean = {row['mean']}", made, apart, limit=1e-9)
    finish()
