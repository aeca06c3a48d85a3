"""Each notebook from top to bottom in a new kernel: wall time and the kernel's peak memory."""

import time

import nbformat

from benchmarks.timing import heading, row
from tools.course import NOTEBOOKS, read
from tools.execute import run

PEAK = "print(*(line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line))"


def main():
    heading("Notebook", "Seconds", "Peak MB", "Stored kB")
    for path in NOTEBOOKS:
        notebook = read(path)
        notebook.cells.append(nbformat.v4.new_code_cell(PEAK))
        start = time.perf_counter()
        run(notebook, path.parent)
        seconds, peak = time.perf_counter() - start, int(notebook.cells[-1].outputs[0].text)
        row(path.stem, seconds, peak // 1024, path.stat().st_size // 1000)
