"""What the wheel does before any browser is involved."""

import unittest

import numpy as np
import pandas
import scipy.sparse

from glasslab import Lab

DENSE = np.array([[2, 0, 3], [0, 0, -1], [3, -1, 0]])


class Values(unittest.TestCase):
    def test_numpy_values_become_plain(self):
        lab = Lab("sweep", t=np.float32(0.5), fit=np.True_, values=np.arange(2), h=float("nan"), fields=None)
        self.assertEqual(lab.parameters, {"t": 0.5, "fit": True, "values": [0, 1], "h": "nan", "fields": None})

    def test_every_kind_of_matrix_is_the_same(self):
        # One entry is split in two, and one zero is stored.
        untidy = scipy.sparse.coo_array(([1, 2, 3, 0, -1, 2, -1], ([0, 0, 2, 0, 1, 0, 2], [2, 2, 0, 1, 2, 0, 1])))
        kinds = [DENSE, DENSE.tolist(), DENSE.T, pandas.DataFrame(DENSE), scipy.sparse.csc_matrix(DENSE), untidy]
        for matrix in kinds:
            lab = Lab(couplings=matrix)
            self.assertEqual(lab.parameters["profile"], "couplings")
            lists = [("rows", "<u4"), ("cols", "<u4"), ("values", "<f8"), ("diagonal", "<f8")]
            found = [np.frombuffer(lab._matrix[name], kind).tolist() for name, kind in lists]
            self.assertEqual(found, [[0, 1], [2, 2], [3, -1], [2, 0, 0]])

    def test_bad_values_are_named(self):
        for matrix, words in [
            (np.triu(DENSE), "not symmetric"),
            (DENSE[:2], "square"),
            (DENSE * 1j, "real"),
            (DENSE * np.nan, "NaN"),
        ]:
            with self.assertRaisesRegex(ValueError, f"^profile .*{words}"):
                Lab(profile=matrix)
        with self.assertRaisesRegex(TypeError, "^profile.n is a set"):
            Lab(profile={"kind": "sk", "n": {3}})

    def test_a_new_profile_replaces_a_matrix(self):
        lab = Lab(profile=abs(DENSE), t=1)
        lab.update(profile="sk")
        self.assertEqual(lab.parameters, {"t": 1, "profile": "sk"})

    def test_no_numbers_pass_for_those_of_later_parameters(self):
        lab = Lab("amp", t=1)
        lab._hear(lab, {"view": "amp", "parameters": {"t": 1}, "state": "done", "values": {"step": 2}}, [])
        self.assertEqual(lab.values, {"step": 2})
        lab.update(t=2)
        with self.assertRaisesRegex(RuntimeError, "not finished"):
            lab.values
