"""The widget. `www/widget.ts` is its other half."""

import asyncio
import gzip
import io
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import anywidget
import pandas
import traitlets

from .plain import is_matrix, packed, plain

POLL_SECONDS = 0.05
# A browser that has said nothing for this long is not showing the widget, or cannot be heard while a cell runs.
SILENT_SECONDS = 15.0


class Lab(anywidget.AnyWidget):
    """One of glasslab's views, with its controls.

    The parameters are the view's, spelt as in the API (`halfWidth`) or with underscores (`half_width`, `from_`).
    None leaves one at its default. `profile` or `couplings` may be a NumPy or SciPy matrix. The other arguments
    are the tag's attributes of those names.
    """

    _esm = Path(__file__).with_name("widget.mjs")

    view = traitlets.Unicode("amp").tag(sync=True)
    parameters = traitlets.Dict(help="They follow the controls, as text.").tag(sync=True)
    controls = traitlets.Any(None, allow_none=True).tag(sync=True)
    figures = traitlets.Any(None, allow_none=True).tag(sync=True)
    height = traitlets.Any(None, allow_none=True).tag(sync=True)
    units = traitlets.Any(None, allow_none=True).tag(sync=True)
    _matrix = traitlets.Dict(None, allow_none=True).tag(sync=True)
    _wants_results = traitlets.Bool(True).tag(sync=True)

    def __init__(
        self,
        view: str = "amp",
        *,
        controls: str | Sequence[str] | None = None,
        figures: str | Sequence[int] | None = None,
        height: int | None = None,
        units: str | None = None,
        **parameters: Any,
    ) -> None:
        shown = {"controls": controls, "figures": figures, "height": height, "units": units}
        super().__init__(view=view, **{name: plain(name, value) for name, value in shown.items()})
        self._results: dict[str, Any] = {}
        self.on_msg(self._hear)
        self.parameters = parameters

    def _hear(self, _widget: object, content: dict[str, Any], tables: list[memoryview]) -> None:
        self._results = {**content, "tables": tables}

    @traitlets.validate("parameters")
    def _made_plain(self, proposal: dict[str, Any]) -> dict[str, Any]:
        """A matrix goes as bytes, in a trait of its own, and leaves its key among the parameters."""
        parameters = dict(proposal["value"])
        if parameters.get("profile") is not None and parameters.get("couplings") is not None:
            raise ValueError("couplings and profile are both given; keep one of them")
        for name, kind in [("profile", "matrix"), ("couplings", "couplings")]:
            if is_matrix(parameters.get(name)):
                parameters["matrix"], self._matrix = packed(name, parameters.pop(name))
                parameters["profile"] = kind
        return {name: plain(name, value) for name, value in parameters.items()}

    def update(self, **changes: Any) -> None:
        """Changes some parameters. The others stay."""
        kept = dict(self.parameters)
        if "profile" in changes or "couplings" in changes:
            for name in ("profile", "couplings", "matrix"):
                kept.pop(name, None)
        # Of two spellings of one parameter, the later counts.
        self.parameters = {**{name: value for name, value in kept.items() if name not in changes}, **changes}

    @property
    def values(self) -> dict[str, float | bool | str]:
        """The view's numbers and verdicts. Like the others below, it raises unless the view is finished."""
        return dict(self._answer()["values"])

    @property
    def tables(self) -> list[pandas.DataFrame]:
        """Each figure's points."""
        files = (io.BytesIO(gzip.decompress(table)) for table in self._answer()["tables"])
        read = (pandas.read_csv(file, float_precision="round_trip", low_memory=False) for file in files)
        return [table.drop(columns="link", errors="ignore") for table in read]

    @property
    def notes(self) -> list[str]:
        return list(self._answer()["notes"])

    @property
    def link(self) -> str | None:
        """What opens this view in the app. A large matrix has none."""
        return self._answer()["link"]

    async def finished(self) -> None:
        """Waits for the browser: `await lab.finished()`, once the widget is on show."""
        heard = self._results
        deadline = time.monotonic() + SILENT_SECONDS
        while self._state() in (None, "running"):
            if heard is not self._results:
                heard = self._results
                deadline = time.monotonic() + SILENT_SECONDS
            if time.monotonic() > deadline:
                raise TimeoutError(
                    "the browser is silent; show the widget first and, with an older kernel than ipykernel 7.4, "
                    "read its numbers in a cell that you run once it is finished"
                )
            await asyncio.sleep(POLL_SECONDS)

    def _state(self) -> str | None:
        """None until the browser has seen the present parameters, so earlier results never pass for theirs."""
        is_current = (self._results.get("view"), self._results.get("parameters")) == (self.view, self.parameters)
        return self._results["state"] if is_current else None

    def _answer(self) -> dict[str, Any]:
        match self._state():
            case "done":
                return self._results
            case "error":
                raise ValueError(self._results["error"] or "the view was stopped before it finished")
            case "held":
                raise RuntimeError("this job is large, so it waits for a click on the widget")
        raise RuntimeError("the view is not finished; show the widget, and `await lab.finished()`")
