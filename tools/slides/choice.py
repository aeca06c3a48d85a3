"""Which sentences and outputs go on the slides, by the structure of the notebook."""

import re
from collections.abc import Iterable, Iterator

from tools.slides.blocks import OUTPUTS, PROSE, Block, Topic
from tools.slides.steering import steer

PASSAGE, CAPTION = 55, 32  # words
ROWS = 18  # of a table
# A passage cannot start with a sentence that leans on the one before.
LEANS = re.compile(
    r"(That|This|These|Those|It|Its|They|Their|So|Then|But|And|Yet|Both|Either|Neither|Each|Such"
    r"|Now|Also|Otherwise|There|The (same|other|first|second|last|result|rest))\b|[(a-z]"
)
ABOUT_PICTURE = re.compile(r"\b(pictures?|panels?|drawn below|[Oo]n the (left|right)|sliders?)\b")
ABOUT_OUTPUT = re.compile(r"\b(Here (is|are)|Below|below[,.:]|(table|lines?) below)|:$")
ABOUT_NOTEBOOK = re.compile(r"\b(The cell|cell above|folded|next fold|the lab)\b")


def choose(topic: Topic) -> None:
    """Fill in each block's `shown`. A sentence goes with the first rule that asks for it."""
    blocks = [block for block in topic.blocks if block.kind != "fold"]
    for block in blocks:
        if block.kind not in {*PROSE, "printed"} and block.text.count("<tr") <= ROWS:
            _show(block, range(len(block.parts)), block)
    steer(blocks, prose=False)
    for rule in (_displays, _explorers, _mistakes, _outputs, _statements):
        rule(blocks)
    steer(blocks, prose=True)


def words(text: str) -> int:
    """A formula counts as a word for every 12 characters, and a gloss in Chinese as none."""
    text = re.sub(r"\$[^$]+\$", lambda tex: " x" * (1 + len(tex[0]) // 12), text)
    return len(re.findall(r"\S*[a-zA-Z0-9]\S*", text))


def _displays(blocks: list[Block]) -> None:
    """A formula, a list or a table has the words that lead to it, and the end of its sentence."""
    for before, block, after in _each(blocks, "formula", "list", "table"):
        if before and (lead := before[0]).kind == "text":
            budget = {"formula": PASSAGE, "list": 0, "table": CAPTION}[block.kind]
            _show(lead, _tail(lead, budget), block)
        if block.kind == "formula":
            if before and before[0].kind not in OUTPUTS:  # it may carry on from another formula
                block.shown[0] = before[0].shown.get(len(before[0].parts) - 1, block)
            if after and after[0].kind == "text" and re.match(r"[a-z]", after[0].text):
                _show(after[0], [0], block.shown[0])


def _explorers(blocks: list[Block]) -> None:
    """The question stands beside the explorer, and so does the answer, on the next slide."""
    for before, explorer, after in _each(blocks, "explorer"):
        prompt = next((block for block in before if block.kind in ("prompt", "explorer")), None)
        if prompt and prompt.kind == "prompt":
            _show(prompt, range(len(prompt.parts)), explorer)
        if (answer := _nearest_prose(after)) and answer.kind == "text":
            answer.picture = explorer.picture
            _show(answer, _head(answer, PASSAGE), answer)


def _mistakes(blocks: list[Block]) -> None:
    for mistake in (block for block in blocks if block.kind == "mistake"):
        _show(mistake, _head(mistake, PASSAGE + 15), mistake)


def _outputs(blocks: list[Block]) -> None:
    """An output has the words that announce it, and the first that are said about it."""
    for before, block, after in _each(blocks, "picture", "frame", "printed"):
        lead = _nearest_prose(before)
        if lead and lead.kind == "text" and (lead is before[0] or ABOUT_OUTPUT.search(lead.text)):
            _show(lead, _tail(lead, CAPTION), block)
        if after and (remark := after[0]).kind == "text" and not remark.shown:
            _show(remark, _head(remark, CAPTION), block)


def _statements(blocks: list[Block]) -> None:
    """The opening words under a heading, and any sentence with a term or a claim in bold."""
    for block in (block for block in blocks if block.kind == "text"):
        places = _head(block, PASSAGE + 15) if block is blocks[0] else []
        for i, sentence in enumerate(block.parts):
            if "**" in sentence and not sentence.startswith(("**You need", "**Time")):
                places += _tail(block, 0, i)
        _show(block, places, next(iter(block.shown.values()), block))


def _each(blocks: list[Block], *kinds: str) -> Iterator[tuple[list[Block], Block, list[Block]]]:
    """The shown blocks of these kinds, with those before and after them, the nearest first."""
    for i, block in enumerate(blocks):
        if block.kind in kinds and block.shown:
            yield blocks[:i][::-1], block, blocks[i + 1 :]


def _nearest_prose(blocks: Iterable[Block]) -> Block | None:
    block = next((block for block in blocks if block.kind not in OUTPUTS), None)
    return block if block and block.kind in PROSE else None


def _head(block: Block, budget: int) -> list[int]:
    """The first sentences, without any at the end that announce an output."""
    end = 1
    while end < len(block.parts) and words(" ".join(block.parts[: end + 1])) <= budget:
        end += 1
    while end and ABOUT_OUTPUT.search(block.parts[end - 1]):
        end -= 1
    return list(range(end))


def _tail(block: Block, budget: int, last: int = -1) -> list[int]:
    """Sentences up to `last`: as many as the budget allows, and enough to stand by themselves."""
    end = last % len(block.parts) + 1
    starts = [i for i in range(end) if i == 0 or not LEANS.match(block.parts[i])]
    within = [i for i in starts if words(" ".join(block.parts[i:end])) <= budget]
    return list(range(within[0] if within else starts[-1], end))


def _show(block: Block, places: Iterable[int], owner: Block) -> None:
    for i in places:
        if block.kind not in PROSE or not ABOUT_NOTEBOOK.search(block.parts[i]):
            block.shown.setdefault(i, owner)
