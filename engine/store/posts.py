"""What waits in the outbox. A post says what to tell; how it looks is up to the bot.

Posts are stored, so a new field needs a default.
"""

from typing import Literal

from msgspec import Struct, field

from engine.core.options import Option
from engine.core.scenario import House
from engine.core.scene import Event
from engine.core.sides import Side, Speaker
from engine.skirmish.critical_miss import Ruling


class OpenProposal(Struct, frozen=True, kw_only=True):
    number: int  # of the order that made it
    to: Side
    member: int | None
    meaning: str


class Prompt(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Who the game is waiting for, and for what."""

    moment: int  # the state's number: the controls hold for as long as it does
    who: Speaker
    decision: str
    waiting_for: str
    turn_of: Side
    member: int | None = None  # none for the moderators and the computer
    ping: bool = False
    deadline: float | None = None
    question: str = ""
    answers: tuple[Option, ...] = ()
    summary: tuple[str, ...] = ()  # what has happened since the game last waited for them
    hint: str = ""
    paused: bool = False
    may_queue: bool = False
    may_claim: Side | None = None
    may_draw: Side | None = None
    losses: str = ""  # of all that the summary covers, or of the turn that has just ended
    score: str = ""
    replay: tuple[int, int] | None = None  # the first and last entries of that turn
    proposal: OpenProposal | None = None


class Ballot(Struct, frozen=True, kw_only=True):
    role: int | None
    lasts: int  # seconds, from when it is sent


class Opening(Struct, frozen=True, kw_only=True):
    house: House
    clock: int
    commitment: str


class Closing(Struct, frozen=True, kw_only=True):
    members: tuple[int, ...]
    losses: tuple[str, ...]
    luck: tuple[str, ...]
    secret: str
    renewals: tuple[tuple[int, str], ...] = ()  # later secrets, each with its first order
    stories: tuple[tuple[Speaker, str], ...] = ()


class BasePost(Struct, frozen=True, tag=True, kw_only=True, omit_defaults=True):
    pass


class Challenge(BasePost, frozen=True, tag="Challenge"):
    """Post the challenge, or bring the one that is posted up to date."""


class Report(BasePost, frozen=True, kw_only=True, tag="Report"):
    """A post in the game's thread."""

    number: int
    names: tuple[str, str]
    events: tuple[Event, ...] = ()  # at most one of them is pictured
    opening: Opening | None = None
    prompt: Prompt | None = None
    ballot: Ballot | None = None
    closing: Closing | None = None
    restoration: str = ""  # names the restore that it follows, since post numbers then repeat

    @property
    def within_a_turn(self) -> bool:
        """Whether it tells of an order from somebody who simply goes on to their next."""
        prompt = self.prompt
        if not prompt or prompt.ping or prompt.paused or prompt.answers or self.opening:
            return False
        kinds = {event.scene.kind for event in self.events}
        return "turn" not in kinds and bool(kinds - {"notice"})

    @property
    def proposes(self) -> bool:
        """Whether it makes the proposal that its prompt has, and so calls on the other player."""
        return any(event.scene.kind == "proposal" for event in self.events)


class Bulletin(BasePost, frozen=True, kw_only=True, tag="Bulletin"):
    """A post in a channel that follows the game."""

    channel: int
    number: int
    names: tuple[str, str]
    events: tuple[Event, ...]
    summary: tuple[str, ...] = ()
    follows_all: bool = False
    news: Literal["turn", "result"] | None = None  # worth publishing, in an announcement channel
    losses: str = ""  # of all that the summary covers
    restoration: str = ""  # names the restore that it follows, since post numbers then repeat
    ballot: int | None = None  # its message in the game's thread
    choices: tuple[Option, ...] = ()  # on that ballot
    stories: tuple[tuple[Speaker, str], ...] = ()  # all of a game's, at its end


class BallotUpdate(BasePost, frozen=True, kw_only=True, tag="BallotUpdate"):
    """Bring a ballot's tally up to date or, with an outcome, show that its vote is over."""

    thread: int
    message: int
    outcome: str = ""
    votes: dict[Ruling, int] = field(default_factory=dict)  # the last tally, with an outcome


class Publication(BasePost, frozen=True, kw_only=True, tag="Publication"):
    """Publish a bulletin to the servers that follow an announcement channel."""

    channel: int
    message: int
    news: Literal["turn", "result"]


class Whisper(BasePost, frozen=True, kw_only=True, tag="Whisper"):
    """A direct message."""

    member: int
    text: str


class Alert(BasePost, frozen=True, tag="Alert"):
    """Tell the players, outside the thread, why their game is held up, if it still is."""


class Renaming(BasePost, frozen=True, tag="Renaming"):
    """Bring the thread's name up to date with who plays."""


class Announcement(BasePost, frozen=True, kw_only=True, tag="Announcement"):
    """A post in any channel or thread, which needs no game."""

    channel: int
    text: str
    buttons: tuple[tuple[str, str, str], ...] = ()  # each an action's name, a label and an argument


class LeagueNotice(BasePost, frozen=True, kw_only=True, tag="LeagueNotice"):
    """Post the notice by which members join a league, or bring it up to date."""

    league: int


class LeagueNews(BasePost, frozen=True, kw_only=True, tag="LeagueNews"):
    """One of three things: a round's pairings, the league's result, or a sentence."""

    league: int
    channel: int = 0
    round: int = 0
    final: bool = False
    text: str = ""  # in which `{0}` stands for the first who is named
    named: tuple[tuple[int | None, str], ...] = ()  # kept apart, so that a name can be erased


OfNoGame = Announcement | LeagueNotice | LeagueNews
OfAGame = Challenge | Report | BallotUpdate | Bulletin | Publication | Whisper | Alert | Renaming
Post = OfNoGame | OfAGame
