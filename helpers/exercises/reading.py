"""Which of an answer's values belongs to which part.

Every word is a value, or names a part, or is known to say nothing. Any other word makes the reading
a guess, and a guess is never held against the student.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import pairwise, starmap, zip_longest
from typing import Any, NamedTuple

import numpy as np

from helpers.exercises.answers import flatten, is_number, items, same
from helpers.exercises.spelling import BREAK, COMMA, EQUALS, MOST_CHARACTERS


def _words(text: str) -> list[str]:
    return text.split()


IDLE = _words(
    "a an the its it it's is are was be of in on at by to for with that as so we i my get got think "
    "option choice answer ans result final finally value equal equals gives about approx roughly "
    "approximately around exactly above respectively decide choose predict predicted class label "
    "point points node nodes wins first second third next last bit bits mpg units updates rows θ "
    "答案 答 约 大约 比特 个 类 点 选"
)
NOT_IDLE = re.compile(
    r"^(no|not|\w+n't|non|or|nor|either|than|below|under|between|except|minus|negative|plus|times"
    r"|half|twice|squared|hundred|thousand|million|e|pi|π|k|log\d*|ln|exp)$|[不非或负万千]|^[\W\d]"
)
DECIMAL_COMMA = r"^(\s*-?(?:0|\d+(?!,\d{3}\b))),(?=\d+\s*$)"  # 0,125 and 2,5, but not 1,000
COUNTING = _words("zero one two three four five six seven eight nine ten eleven twelve")


class Unreadable(Exception):
    """There is no telling which value belongs to which part."""


class Item(NamedTuple):
    value: Any
    label: tuple[str, ...] = ()  # the words that name it


class Reading(NamedTuple):
    values: list[Any]
    sure: bool = True


@dataclass(eq=False)
class Part:
    name: str
    right: list[Any]
    names: list[list[str]]  # the telling words of its name, and of each alias
    is_list: bool  # so a student may think that it has more words or fewer
    is_numeric: bool = field(init=False)
    is_letters: bool = field(init=False)

    def __post_init__(self) -> None:
        self.is_numeric = all(map(is_number, self.right))
        self.is_letters = all(re.fullmatch("[a-z]", str(item)) for item in self.right)

    @property
    def components(self) -> list[list[str]]:
        """The ways to name its numbers one by one: b and w for "(b, w)"; w1 and w2 for "w"."""
        n = len(self.right)
        listed = [items(found) for found in re.findall(r"\(([^()]*,[^()]*)\)", self.name)]
        numbered = [
            [f"{words[-1]}{i + start}" for i in range(n)]
            for words in self.names
            for start in (1, 0)
            if words
        ]
        return [way for way in listed + numbered if len(way) == n > 1]

    def fit(self, label: Iterable[str]) -> int:
        """How well a label names this part: from 0, not at all, to 3, word for word."""
        own = {word for way in self.components for word in way}
        if not (words := [word for word in label if word not in own]):
            return 1
        names = [name for name in self.names if set(words) <= set(name)]
        if not names:
            return int(set(words) <= {word for name in self.names for word in name})
        return max(3 if set(words) == set(n) else 1 + (words[-1] == n[-1]) for n in names)


class Reader:
    def __init__(
        self,
        answer: dict[str, Any],
        aliases: Mapping[str, Iterable[str]],
        points: dict[str, Any],
        words: Iterable[str],
    ) -> None:
        self.parts = [
            Part(
                name,
                items(right),
                [_telling(text) for text in (name, *aliases.get(name, ()))],
                is_list=not isinstance(right, str),
            )
            for name, right in answer.items()
        ]
        self.points = {name.lower(): items(place) for name, place in points.items()}
        self.words = set(items(list(words)))
        self.expected = {
            item for part in self.parts for item in part.right if isinstance(item, str)
        }
        self.naming = {w for p in self.parts for way in p.names + p.components for w in way}
        lettered = any(part.is_letters for part in self.parts)
        self.letters = {*"abcdefg", *self.points, *self.expected} if lettered else set()

    def read(self, given: Any) -> dict[str, Reading]:
        """The values given for each part that is filled in."""
        if hasattr(given, "keys") and all(isinstance(key, str) for key in dict(given)):
            shares, named = self._by_key(dict(given)), {part.name for part in self.parts}
        else:
            shares, named = self._by_place(given)
        readings = {
            part.name: self._read_part(part, shares[part.name], part.name in named)
            for part in self.parts
            if any(item.value is not ... for item in shares.get(part.name, []))
        }
        placed = readings.keys() - named
        if not all(readings[name].sure for name in placed):  # the others may be out of step
            readings |= {name: Reading(readings[name].values, sure=False) for name in placed}
        return readings

    def _by_key(self, given: dict[str, Any]) -> dict[str, list[Item]]:
        shares: dict[str, list[Item]] = {}
        for key, value in given.items():
            exact = next((part for part in self.parts if part.name == key), None)
            label = () if exact else tuple(map(self._known, _telling(key)))
            if not (part := exact or self._named(label)):
                raise Unreadable
            found = self._items(value, part)
            found[:1] = [Item(first.value, label + first.label) for first in found[:1]]
            shares.setdefault(part.name, []).extend(found)
        return shares

    def _by_place(self, given: Any) -> tuple[dict[str, list[Item]], set[str]]:
        """Each part's items, and the parts that were named and not merely reached in turn."""
        names = [part.name for part in self.parts]
        if len(names) == 1:
            return {names[0]: self._items(given, self.parts[0])}, set(names)
        if len(pieces := _pieces(given, len(names))) == len(names):
            shares = dict(zip(names, map(self._items, pieces, self.parts), strict=True))
            claims = {(name, self._named(i.label)) for name in names for i in shares[name]}
            if all(part is None or part.name == name for name, part in claims):
                return shares, {name for name, part in claims if part}
        return self._in_turn(self._spread(self._items(pieces)))

    def _in_turn(self, found: list[Item]) -> tuple[dict[str, list[Item]], set[str]]:
        """A value goes to the part that it names, or else fills the first part that none names."""
        owners = [self._named(item.label) for item in found]
        named = {part.name for part in owners if part}
        shares: dict[str, list[Item]] = {part.name: [] for part in self.parts}
        waiting = [part for part in self.parts if part.name not in named]
        current, in_turn = None, False
        heading: tuple[str, ...] = ()  # a label that several parts share
        for item, owner in zip(found, owners, strict=True):
            full = current is None or self._is_full(current, shares[current.name])
            heading = item.label or heading
            if owner is None and full and waiting:
                owner = next(
                    (part for part in waiting if heading and part.fit(heading)), waiting[0]
                )
                waiting.remove(owner)
                in_turn = True
            if (current := owner or current) is None:
                raise Unreadable
            shares[current.name].append(item)
        if in_turn and any(self._count(p, shares[p.name]) != len(p.right) for p in self.parts):
            raise Unreadable
        return shares, named

    def _count(self, part: Part, found: list[Item]) -> int:
        values = [item.value for item in found]
        if part.is_numeric:
            return sum(not isinstance(value, str) or value in COUNTING for value in values)
        return len(values)

    def _is_full(self, part: Part, found: list[Item]) -> bool:
        return self._count(part, found) >= len(part.right)

    def _items(self, given: Any, part: Part | None = None) -> list[Item]:
        """The values, each with the words that name it. `part` is the one that they are for."""
        if part and part.is_numeric and len(part.right) == 1 and isinstance(given, str):
            given = re.sub(DECIMAL_COMMA, r"\1.", given)
        found: list[Item] = []
        label: list[str] = []
        if len(stream := flatten(given)) > 2 * MOST_CHARACTERS:  # a whole table, passed by mistake
            raise Unreadable
        start = 0  # of this clause, in `found`
        for token, after in pairwise([*_without_working(stream), BREAK, BREAK]):
            if token in (COMMA, BREAK):
                if label and found[start:]:
                    found[start:], label = _named_after(found[start:], tuple(label)), []
                start = len(found)
            elif word := self._naming_word(token, after):
                label.append(word)
            else:
                for value in self._values(token):
                    found.append(Item(value, tuple(label)))
                    label = []
        if label:  # "b =" leaves b blank, but a name alone is no answer
            found.append(Item(... if found else label[0], tuple(label)))
        return found if any(part.is_numeric for part in self.parts) else self._lettered(found)

    def _naming_word(self, token: Any, after: Any) -> str | None:
        if not isinstance(token, str) or (token in self.expected and after != EQUALS):
            return None
        return word if (word := self._known(token)) in self.naming else None

    def _values(self, token: Any) -> list[Any]:
        """Nothing for an idle word, and A, B, C for "ABC"."""
        if not isinstance(token, str) or token in self.expected:
            return [token]
        if set(token) <= self.letters:
            return list(token)
        return [] if token in (*IDLE, EQUALS) else [token]

    def _known(self, word: str) -> str:
        """The word of a part's name that this one shortens or slightly misspells, or itself."""
        if word in self.naming | self.expected or word in IDLE or set(word) <= self.letters:
            return word
        longer = [known for known in self.naming if len(word) > 2 and known.startswith(word)]
        alike = get_close_matches(word, self.naming, 2, 0.85) if word.isalpha() else []
        return close[0] if len(close := longer or alike) == 1 else word

    def _named(self, label: Iterable[str]) -> Part | None:
        """The one part that a label names best."""
        fits = [part.fit(label) if label else 0 for part in self.parts]
        best = max(fits)
        return self.parts[fits.index(best)] if best and fits.count(best) == 1 else None

    def _spread(self, found: list[Item]) -> list[Item]:
        """Give each value its own label in "(w, b) = (2, 1)", and in "w = b = 1"."""
        for start, item in enumerate(found):
            if not item.label or any(part.fit(item.label) for part in self.parts):
                continue
            parts = [self._named([word]) for word in item.label]
            labels = [(w,) for w, p in zip(item.label, parts, strict=True) if p for _ in p.right]
            end = next((i for i in range(start + 1, len(found)) if found[i].label), len(found))
            values = [value for value, _ in found[start:end]]
            values *= len(parts) if len(values) == 1 else 1
            if None in parts or len(values) < len(labels):
                raise Unreadable
            spread = starmap(Item, zip_longest(values, labels, fillvalue=()))
            return found[:start] + self._spread([*spread, *found[end:]])
        return found

    def _lettered(self, found: list[Item]) -> list[Item]:
        """Coordinates replaced by the point's name. "A (2, 3)" is one point."""
        size = max(map(len, self.points.values()), default=0)
        result: list[Item] = []
        rest, spelt = list(found), None
        while rest:
            place = [item.value for item in rest[:size]]
            if not size or len(place) < size or not all(map(is_number, place)):
                result.append(rest.pop(0))
                spelt = result[-1].value
                continue
            names = [name for name, at in self.points.items() if all(map(same, place, at))]
            if spelt not in names:
                result.append(Item(names[0] if names else "?", rest[0].label))
            rest, spelt = rest[size:], None
        return result

    def _read_part(self, part: Part, found: list[Item], named: bool) -> Reading:
        """No values at all means that the part cannot be read."""
        if any(not part.fit(i.label) and p.fit(i.label) for i in found for p in self.parts):
            return Reading([], sure=False)  # it says that it is another part
        if part.is_numeric:
            return _numbers(part, found, named)
        values = [item.value for item in (self._lettered(found) if part.is_letters else found)]
        counted = part.is_list or len(values) == len(part.right)
        if part.is_letters:
            return Reading(values, counted and all(re.fullmatch("[a-z?]", str(v)) for v in values))
        if self.words:
            return Reading(values, counted and self.words.issuperset(values))
        return Reading(values, counted and all(_is_a_choice(value, part.right) for value in values))


def _named_after(clause: list[Item], last: tuple[str, ...]) -> list[Item]:
    """In "3 before 1 after", the clause ends with a label, and so each label follows its value."""
    if clause[0].label:
        return clause
    labels = [*(item.label for item in clause[1:]), last]
    if not any(labels[:-1]):
        labels = [last] * len(clause)
    return [Item(item.value, label) for item, label in zip(clause, labels, strict=True)]


def _telling(name: str) -> list[str]:
    words = [str(word) for word in items(name)]
    return [word for word in words if word not in IDLE] or words


def _pieces(given: Any, count: int) -> list[Any]:
    """An answer's own division: a list's items, (a) (b) (c), or lines and semicolons."""
    if isinstance(given, str):
        for marks in ("abcdefghij", "123456789"):
            start, *found = re.split(
                rf"(?:^|(?<=[\s;,]))[(（]?([{marks}])(?:[)）]|\.\s)", given.strip()
            )
            if "".join(found[::2]) == marks[:count] and not start:
                return found[1::2]
        return [piece for piece in re.split(r"[;；\n]", given) if piece.strip()]
    return list(given) if isinstance(given, list | tuple) or np.ndim(given) else [given]


def _without_working(stream: list[Any]) -> list[Any]:
    """One value for "1 - 0.6 = 0.4": the last, unless it only rounds the one before."""
    result: list[Any] = []
    for token in stream:
        if is_number(token) and result[-1:] == [EQUALS] and is_number([None, *result[-2:]][-2]):
            earlier = result[-2]
            result[-2:] = [earlier if _restates(token, earlier) else token]
        else:
            result.append(token)
    return result


def _restates(value: Any, earlier: Any) -> bool:
    decimals = len(str(value).partition(".")[2])
    return decimals > 0 and abs(float(value) - float(earlier)) < 0.9999 * 10.0**-decimals


def _numbers(part: Part, found: list[Item], named: bool) -> Reading:
    """A stray word is passed over only where it could be neither arithmetic nor a part's name."""
    values = [COUNTING.index(v) if v in COUNTING else v for v, _ in found]
    if re.search("least|threshold", part.name):  # then a bound is what was asked for
        values = [value for value in values if value not in (">", "≥")]
    numbers, stray = [v for v in values if is_number(v)], [v for v in values if not is_number(v)]
    if any(not named or not isinstance(word, str) or NOT_IDLE.search(word) for word in stray):
        return Reading([], sure=False)
    if stray and len(part.right) > 1:
        return Reading([], sure=False)
    n = len(part.right)
    if len(numbers) == 2 * n and all(map(_restates, numbers[n:], numbers[:n])):  # "1/4 (0.25)"
        numbers = numbers[:n]
    words = [word for item in found for word in item.label]
    for way in part.components:
        order = [word for word in words if word in way][-n:]
        if sorted(order) == sorted(way) and len(numbers) == n:
            return Reading([numbers[order.index(word)] for word in way])
    loose = any(word in way for way in part.components for word in words)
    is_rate = "number of" in part.name and any(0 < number < 1 for number in numbers)  # 5 out of 7
    return Reading(numbers, len(numbers) == n and not (stray or loose or is_rate))


def _is_a_choice(given: Any, right: list[Any]) -> bool:
    """Whether a value is plainly meant, and is no right word shortened, mistyped or translated."""
    if not isinstance(given, str):
        return any(map(is_number, right))
    if given in right or given in ("no", "yes") or given[-1].isdigit():
        return True
    words = [word for word in right if isinstance(word, str)]
    return not (
        NOT_IDLE.search(given)
        or get_close_matches(given, words, 1, 0.8)
        or any(word.startswith(given) or sorted(word) == sorted(given) for word in words)
        or all(word.isascii() != given.isascii() for word in words)
    )
