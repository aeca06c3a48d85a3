"""Overruling the choice for a cell, by "slides" in its metadata. docs/slides.md describes it."""

import re

from tools.slides.blocks import OUTPUTS, PROSE, Block, Topic

KEYS = ("drop", "add", "next", "previous")
NAMES = {"frame": "table", "explorer": "picture"}  # of outputs, where they are not the kinds


def steer(blocks: list[Block], prose: bool) -> None:
    """Steer the sentences, or else all the other parts."""
    for block in (block for block in blocks if (block.kind in PROSE) == prose):
        for key in KEYS:
            starts = block.cell.metadata.get("slides", {}).get(key, [])
            for i, name in enumerate(names(block)):
                if not name.startswith(tuple(starts)):
                    continue
                if key == "drop":
                    block.shown.pop(i, None)
                else:
                    block.shown[i] = _owner(key, name, block, blocks)


def check(topics: list[Topic]) -> None:
    """Refuse an entry that names nothing, as it does once its sentence has been reworded."""
    blocks = [block for topic in topics for block in topic.blocks]
    for cell in {block.cell.id: block.cell for block in blocks}.values():
        known = [name for block in blocks if block.cell is cell for name in names(block)]
        steering = cell.metadata.get("slides", {})
        if not isinstance(steering, dict) or not all(
            key in KEYS and isinstance(starts, list) for key, starts in steering.items()
        ):
            raise ValueError(f'cell {cell.id}: "slides" takes lists named {", ".join(KEYS)}.')
        for start in (start for starts in steering.values() for start in starts):
            if not isinstance(start, str) or not any(name.startswith(start) for name in known):
                raise ValueError(
                    f'cell {cell.id}: nothing there starts with "{start}". '
                    'Change or remove that entry under "slides" in the cell\'s metadata.'
                )


def names(block: Block) -> list[str]:
    if block.kind == "listing":
        return [re.sub(r"^(@.*\n)*(def |class )?", "", part) for part in block.parts]
    return [NAMES.get(block.kind, block.kind)] if block.kind in OUTPUTS else block.parts


def _owner(key: str, sentence: str, block: Block, blocks: list[Block]) -> Block:
    """The nearest exhibit on that side. A listing takes only a sentence with `code` in it."""
    here = blocks.index(block)
    side = {"add": [], "next": blocks[here + 1 :], "previous": blocks[:here][::-1]}[key]
    passed = PROSE if "`" in sentence else {*PROSE, "listing"}
    for other in side:
        if other.is_answer:
            return other
        if other.shown and other.kind not in passed:
            return next(iter(other.shown.values()))
    return block
