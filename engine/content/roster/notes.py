"""What will play differently from the table, and the few lines that tell a player so."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from engine.content.text import letters
from engine.core.prose import unit_title

DROPPED = "Dropped"
ARMY = "The army"
SEVERAL = 3  # units, from which a note is said once for all of them


class Remark(NamedTuple):
    heading: str  # under which it is one name of a list; with none, it is a sentence
    text: str


class Notes:
    """What was dropped, guessed or approximated, of one unit or of the army."""

    def __init__(self) -> None:
        self._notes: dict[tuple[str, str], Remark] = {}
        self._kept: set[str] = set()

    def say(self, sentence: str) -> None:
        self._notes["", sentence] = Remark("", sentence)

    def assume(self, heading: str, name: str) -> None:
        self._notes.setdefault((heading, letters(name)), Remark(heading, name))

    def drop(self, name: str) -> None:
        self.assume(DROPPED, name)

    def include(self, other: "Notes") -> None:
        self._notes |= other._notes

    def keep(self, *names: str) -> None:
        """These play. A roster often names a thing twice, and the other mention is no loss."""
        self._kept.update(map(letters, names))

    def keeps(self, name: str) -> bool:
        return not self._kept.isdisjoint((letters(name), letters(stem_of(name))))

    def __iter__(self) -> Iterator[Remark]:
        notes = self._notes.values()
        return (note for note in notes if note.heading != DROPPED or not self.keeps(note.text))


def stem_of(name: str) -> str:
    """`Rending` of `Rending (5+)`."""
    return name.partition("(")[0].strip() or name


def warnings_of(army: Notes, units: Sequence[tuple[str, str, Notes]]) -> list[str]:
    """Unit by unit, and then what several share. Each has its name, and that of its kind."""
    having: dict[Remark, list[int]] = {}
    for number, (_, _, notes) in enumerate(units, 1):
        for note in notes:
            having.setdefault(note, []).append(number)
    subjects: dict[tuple[int, ...], list[Remark]] = {}
    for note, numbers in having.items():
        shared = len(numbers) >= SEVERAL or len({units[n - 1][1] for n in numbers}) == 1
        for subject in [tuple(numbers)] if shared else [(n,) for n in numbers]:
            subjects.setdefault(subject, []).append(note)

    def title(numbers: tuple[int, ...]) -> tuple[bool, tuple[int, ...], str]:
        name, kind, _ = units[numbers[0] - 1]
        mixed = any(units[n - 1][1] != kind for n in numbers)
        label = "Units" if mixed else kind if numbers[1:] else name
        return mixed, numbers, ", #".join([unit_title(numbers[0], label), *map(str, numbers[1:])])

    return [
        *_lines(ARMY, (note for note in army if note.heading != DROPPED)),
        *(
            line
            for _, numbers, subject in sorted(map(title, subjects))
            for line in _lines(subject, subjects[numbers])
        ),
        *_lines(ARMY, (note for note in army if note.heading == DROPPED)),
    ]


def _lines(subject: str, notes: Iterable[Remark]) -> Iterator[str]:
    """One line or none: what is changed, what is guessed, and what is dropped."""
    lists: dict[str, list[str]] = {"": []}
    for heading, text in sorted(notes, key=lambda note: note.heading == DROPPED):
        lists.setdefault(heading, []).append(text)
    said = lists.pop("")
    # Names hold commas of their own.
    said += [f"{heading}: {'; '.join(names)}." for heading, names in lists.items()]
    if said:
        yield f"{subject}: {' '.join(said)}"
