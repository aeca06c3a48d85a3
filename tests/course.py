"""The notebooks, and ways to run them, for tests and benchmarks."""

from tools.course import NOTEBOOKS, ROOT, explorer_cells, positions, read, run_cells

__all__ = ["NOTEBOOKS", "ROOT", "explorer_cells", "positions", "read", "run_cells"]
