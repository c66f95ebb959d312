"""links.json: the theory, AMP and exact answers of each stored link, by tests/bench/oracle.py.

The oracle works on the S and W that the built product returns. The fingerprints hold W, and profiles.rs holds S.
"""

import json
import subprocess
import sys
from typing import Any

import numpy as np

from common.quotes import TESTS, Test, finish, stored


def oracle(**job: Any) -> dict[str, Any]:
    command = [sys.executable, str(TESTS / "bench/oracle.py")]
    return json.loads(subprocess.check_output(command, input=json.dumps(job), text=True))


def values_of(entry: dict[str, Any], sample: dict[str, Any]) -> dict[str, Any]:
    """Those of the values that this entry stores. Of a vector it stores the first four sites."""
    made = {}
    if "freeEnergy" in entry:
        solution = oracle(job="solve", s=sample["s"], t=sample["t"], h=sample["h"])
        made["freeEnergy"] = solution["freeEnergy"]
        made["q"] = solution["q"][:4]
    if "amp" in entry:
        made["amp"] = oracle(job="amp", **sample)["m"][:4]
    if "exact" in entry:
        made["exact"] = oracle(job="exact", w=sample["w"], h=sample["h"])["m"][:4]
    return made


def main() -> None:
    test = Test("core/links.rs", "stored_links_keep_their_promises")
    samples = subprocess.check_output(["node", TESTS / "core/reference/link-samples.mjs"]).splitlines()
    for entry, sample in zip(stored("links.json"), samples, strict=True):
        made = values_of(entry, json.loads(sample))
        if unmade := entry.keys() - made.keys() - {"link", "fingerprint"}:
            sys.exit(f"links.py cannot make the {', '.join(unmade)} of {entry['link']}")
        apart = np.max([np.abs(np.subtract(made[name], entry[name])).max() for name in made], initial=0)
        test.stored(entry["link"], made, apart, limit=1e-12)


if __name__ == "__main__":
    main()
    finish()
