"""python -m benchmarks [sliders] [frames] [estimators] [scaling] [notebooks] [own_data]

prints Markdown tables."""

import importlib
import sys

for part in sys.argv[1:] or ["sliders", "frames", "estimators", "scaling", "notebooks", "own_data"]:
    importlib.import_module(f"benchmarks.{part}").main()
