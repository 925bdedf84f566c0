import pytest

from engine.core.refusals import BadSetup
from engine.service.clocks import DAY, HOUR, MINUTE, exactly, in_words
from engine.service.preferences import read_clock, read_vote


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("3 days 12 hours", 84),
        ("3d12h", 84),
        ("1 day, 6 hours", 30),
        ("1h", 1),
        ("14d", 336),
        (" 2 Weeks ", 336),
        ("1.5 days", 36),
        ("90 mins", 1.5),
        ("12hrs", 12),
        ("48", 48),
        ("1.5", 1.5),
        ("none", 0),
        ("Off", 0),
        ("0", 0),
    ],
)
def test_a_clock_is_read_as_people_write_it(text, hours):
    assert read_clock(text) == hours * HOUR


def test_every_time_that_is_printed_can_be_read_back():
    for seconds in [*range(HOUR, 14 * DAY, 97 * MINUTE), DAY, 2 * DAY, 14 * DAY]:
        assert read_clock(exactly(seconds)) == seconds
        assert read_clock(in_words(seconds)) == pytest.approx(seconds, rel=0.25)
    assert read_vote(exactly(10 * MINUTE)) == 10 * MINUTE


@pytest.mark.parametrize(
    "text",
    [
        *("", " ", "soon", "h", "3 fortnights", "12h or so", "1,5h", "1.2.3h", "10:00", "1h30"),
        *("-2h", "59m", "15d", "1 month", "3600", "1e4", "7_200", "inf", "nan", "9" * 400),
    ],
    ids=lambda text: text[:12],
)
def test_what_is_no_clock_is_refused_with_what_would_be(text):
    with pytest.raises(BadSetup, match="A clock is from 1 hour to 14 days, such as 12h or 3d"):
        read_clock(text)
