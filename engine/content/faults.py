"""Everything that is wrong with a file, so that its author can mend it in one go."""

from collections.abc import Iterator
from contextlib import contextmanager

from engine.content.limits import MOST_FAULTS
from engine.core.refusals import BadSetup


class Faults:
    def __init__(self) -> None:
        self.lines: list[str] = []

    def add(self, place: str, fault: str) -> None:
        if len(self.lines) == MOST_FAULTS:
            raise BadSetup("\n".join([*self.lines, "There are more faults. Mend these first."]))
        self.lines.append(f"{place}: {fault}" if place else fault)

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Note a refusal from the block, and go on."""
        try:
            yield
        except BadSetup as refusal:
            for line in str(refusal).splitlines():
                self.add(place, line)

    def refuse_if_any(self) -> None:
        if self.lines:
            raise BadSetup("\n".join(self.lines))
