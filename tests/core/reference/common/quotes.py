"""Sets a value that a script makes beside the one that a test quotes, and prints the verdict."""

import json
import math
import re
import sys
from decimal import Decimal
from pathlib import Path
from typing import Any, SupportsFloat

from .estimates import Estimate

TESTS = Path(__file__).resolve().parents[3]
# Among a hundred averages, chance alone puts one this many standard errors out in one run of twenty.
MOST_ERRORS = 3.5

disagreements: list[str] = []


def stored(name: str) -> list[dict[str, Any]]:
    return json.loads((TESTS / "core/reference" / name).read_text(encoding="utf-8"))


def rounding(quoted: str) -> float:
    """Half a unit of the last digit."""
    return 10.0 ** int(Decimal(quoted).as_tuple().exponent) / 2


class Test:
    """One test. A value is quoted as text, so that its last digit is known, and must still stand in the test."""

    def __init__(self, file: str, name: str) -> None:
        bodies = re.split(r"^(?:fn |test\(\")", (TESTS / file).read_text(encoding="utf-8"), flags=re.MULTILINE)
        body = next((body for body in bodies if body.startswith(name)), None)
        if body is None:
            sys.exit(f"{file} has no test called {name}")
        self.name = name
        self.numbers = set(map(float, re.findall(r"-?\d+(?:\.\d+)?(?:e-?\d+)?", body.replace("_", ""))))
        print(f"\n{file}: {name}", flush=True)

    def exact(self, label: str, value: SupportsFloat, quoted: str) -> None:
        """A value with no error of its own must round to the quoted digits, as far as f64 holds them."""
        made = float(value)
        agrees = abs(made - float(quoted)) <= max(rounding(quoted), math.ulp(made))
        self._judge(label, agrees, f"{made!r:<24} quoted {quoted}", quoted)

    def average(self, label: str, made: Estimate, quoted: str, quoted_error: float = 0.0) -> None:
        """What rounding cannot explain must lie within the errors of both sides."""
        apart = max(0.0, abs(made.value - float(quoted)) - rounding(quoted)) / math.hypot(made.error, quoted_error)
        own_error = f" +- {quoted_error:.2g}" if quoted_error else ""
        text = f"{made!s:<24} quoted {quoted}{own_error}, {apart:.1f} errors beyond its rounding"
        self._judge(label, apart <= MOST_ERRORS, text, quoted)

    def between(self, label: str, made: Estimate, low: str, high: str) -> None:
        self._judge(label, float(low) <= made.value <= float(high), f"{made!s:<24} quoted {low} to {high}", low, high)

    def stored(self, label: str, made: dict[str, Any], apart: float, limit: float) -> None:
        """An entry of a JSON file. If it is wrong or new, the values that it should hold are printed."""
        agrees = apart <= limit
        self._judge(label, agrees, f"off by {apart:.0e}" + ("" if agrees else f"; it should hold {json.dumps(made)}"))

    def _judge(self, label: str, agrees: bool, text: str, *quoted: str) -> None:
        is_quoted = self.numbers.issuperset(map(float, quoted))
        remark = "  NOT IN THE TEST" if not is_quoted else "" if agrees else "  DISAGREES"
        print(f"  {label:<28} {text}{remark}", flush=True)
        if remark:
            disagreements.append(f"{self.name}: {label}")


def finish() -> None:
    if disagreements:
        sys.exit("\n  ".join(["\nThese do not match their tests:", *disagreements]))
