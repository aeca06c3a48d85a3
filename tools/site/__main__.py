"""Write the web edition to build/site: python -m tools.site"""

import argparse
import os
import sys
import time
from pathlib import Path

from tools.course import ROOT
from tools.site.build import build
from tools.site.repository import binder_address


def main() -> int:
    parser = argparse.ArgumentParser("python -m tools.site", description=__doc__)
    parser.add_argument(
        "--sliders",
        default="*",
        metavar="PATTERN",
        help="for a quick preview, render frames only for notebooks with such a name, as in '02*'",
    )
    sliders = parser.parse_args().sliders
    try:
        binder = binder_address(os.environ.get("SITE_REPOSITORY", ""))
    except ValueError as error:
        parser.error(str(error))
    start, site = time.perf_counter(), ROOT / "build/site"
    try:
        succeeded = build(ROOT, site, binder, sliders)
    except ValueError as error:
        print(error, file=sys.stderr)
        return 1
    if not succeeded:
        print("The build failed. Mend what the warnings above name.", file=sys.stderr)
        return 1
    print(f"Wrote {summary(site)} to build/site in {time.perf_counter() - start:.0f} s.")
    return 0


def summary(site: Path) -> str:
    pages, frames = (len(list(site.rglob(pattern))) for pattern in ("*.html", "*.webp"))
    size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
    return f"{pages} pages and {frames:,} frames, {size / 1e6:.0f} MB in all,"


if __name__ == "__main__":
    sys.exit(main())
