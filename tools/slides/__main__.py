"""Write a deck for each lecture in docs/teaching.md to build/slides."""

import argparse
import sys

from tools.course import ROOT
from tools.slides.build import build


def main() -> int:
    argparse.ArgumentParser("python -m tools.slides", description=__doc__).parse_args()
    print("Drawing the pictures. The first time, this takes some minutes.", flush=True)
    try:
        decks = build(ROOT, ROOT / "build/slides")
    except ValueError as error:
        print(error, file=sys.stderr)
        return 1
    print(f"Wrote {len(decks)} decks. Open build/slides/index.html in a browser.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
