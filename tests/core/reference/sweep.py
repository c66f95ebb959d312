"""The gap F - F_n of a triangle band, by a long direct average that does not use Guerra's identity."""

from dataclasses import replace

import numpy as np
from numpy.random import default_rng

from common import model
from common.estimates import mean
from common.gibbs import by_transfer
from common.model import H, T
from common.quotes import Test, finish
from theory import theorem_2

SAMPLES = 20_000


def gap_of_a_triangle_band() -> None:
    test = Test("core/sweep.rs", "eighty_samples_give_the_gap_of_a_triangle_band")
    flat = model.band(200, 16)
    band = replace(flat, variances=(9 - (flat.cols - flat.rows)) / 72)
    couplings = band.draw(default_rng(1), SAMPLES)
    gaps = theorem_2(band) - by_transfer(band, couplings, H).log_z / band.n
    # Two sums of mean 0 take out most of the spread.
    controls = np.stack([couplings.sum(axis=1), (couplings**2 - T * band.variances).sum(axis=1)], axis=1)
    slopes = np.linalg.lstsq(controls - controls.mean(axis=0), gaps, rcond=None)[0]
    test.average("gap", mean(gaps - controls @ slopes), "0.002931", 3.4e-5)


if __name__ == "__main__":
    gap_of_a_triangle_band()
    finish()
