"""glasslab in a notebook: the Sherrington-Kirkpatrick spin glass with a variance profile.

>>> from glasslab import Lab
>>> lab = Lab("amp", t=0.6, profile={"kind": "band", "n": 2000, "halfWidth": 64})
>>> lab

The browser computes. Once the widget is on show, `await lab.finished()`, and read `lab.values` and `lab.tables`.
"""

from .widget import Lab

__all__ = ["Lab"]
