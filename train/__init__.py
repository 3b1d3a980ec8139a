"""Labelling, training and export of Kansosen's network. Run `python -m train --help`."""

import os

# ONNX Runtime reads this when it is imported; without it, it reports to its makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
