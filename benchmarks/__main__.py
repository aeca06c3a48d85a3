"""python -m benchmarks [sliders] [frames] [estimators] [notebooks] prints Markdown tables."""

import importlib
import sys

for part in sys.argv[1:] or ["sliders", "frames", "estimators", "notebooks"]:
    importlib.import_module(f"benchmarks.{part}").main()
