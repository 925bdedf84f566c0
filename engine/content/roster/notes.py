"""What was dropped or approximated on the way from a roster to an army."""

from collections.abc import Iterator


class Notes:
    """About one unit, or about the army as a whole. Nothing is said twice."""

    def __init__(self) -> None:
        self._said: dict[str, None] = {}
        self._lists: dict[str, dict[str, str]] = {}

    def say(self, sentence: str) -> None:
        self._said[sentence] = None

    def assume(self, heading: str, name: str) -> None:
        """Names under one heading make one line."""
        self._lists.setdefault(heading, {}).setdefault(name.lower(), name)

    def drop(self, what: str, name: str) -> None:
        self.assume(f"Dropped {what}", name)

    def sentences(self) -> Iterator[str]:
        yield from self._said

    def lists(self) -> Iterator[str]:
        for heading, names in self._lists.items():
            yield f"{heading}: {'; '.join(names.values())}."  # the names hold commas of their own
