"""python -m benchmarks [PART ...] prints Markdown tables."""

import importlib
import sys

PARTS = ["sliders", "frames", "estimators", "scaling", "notebooks", "own_data", "working"]

for part in sys.argv[1:] or PARTS:
    importlib.import_module(f"benchmarks.{part}").main()
