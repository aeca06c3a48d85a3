"""A question with lettered choices. Its wording is in the notebook; the replies are here."""

from dataclasses import dataclass
from typing import Any

from helpers.exercises.answers import is_blank, items
from helpers.exercises.marking import Feedback
from helpers.exercises.reading import IDLE


@dataclass
class Question:
    """`replies` says, for each letter, why that choice is right or what is wrong with it."""

    right: str
    hint: str
    replies: dict[str, str]

    @property
    def hints(self) -> list[str]:
        return [self.hint]

    @property
    def solution(self) -> str:
        return f"({self.right}) {self.replies[self.right]}"

    def mark(self, given: Any) -> Feedback:
        wanted = f"Give one letter in quotes, from {', '.join(map(repr, self.replies))}."
        if is_blank(given):
            return Feedback("not attempted", wanted)
        said = [word for word in items(given) if word in [*self.replies] or word not in IDLE]
        if len(said) != 1 or (letter := said[0]) not in [*self.replies]:
            return Feedback("unreadable", wanted)
        return Feedback("right" if letter == self.right else "wrong", self.replies[letter])
