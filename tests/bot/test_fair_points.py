"""The formula's price, where a player sees it before accepting."""

from tests.bot.harness import pick, said
from tests.engine.content.test_fair_points import GIANTS

BATTLE = "cross-the-bridge"
FLAG = "⚠️ It claims 1 point, but costs "


async def keep_giants(table):
    return said(await table.mara.slash(table.channel, "army import", file=("g.toml", GIANTS)))


async def test_an_army_that_claims_far_too_little_is_flagged(table):
    assert (await keep_giants(table)).count(FLAG) == 1
    challenge = await table.challenge(scenario=BATTLE, army="giants")
    assert f"with Giants\n{FLAG}" in challenge.content
    assert challenge.content.count("⚠️") == 1


async def test_the_acceptors_army_is_flagged_too(table):
    await keep_giants(table)
    challenge = await table.challenge(by=table.tomas, opponent=table.mara, scenario=BATTLE)
    assert "formula" not in challenge.content
    panel = (await table.mara.click(challenge, label="Choose army")).response
    await pick(table.mara, panel, "Pick an army", "Giants")
    await table.mara.click(panel, label="Accept with this")
    assert FLAG in table.notice.content


async def test_a_sealed_army_is_flagged_without_a_figure(table):
    await keep_giants(table)
    challenge = await table.challenge(scenario=BATTLE, sealed=True)
    assert "⚠️" not in challenge.content
    panel = (await table.mara.click(challenge, label="Choose army")).response
    await pick(table.mara, panel, "Pick an army", "Giants")
    await table.mara.click(panel, label="Take this")
    assert "sealed army\n⚠️ It costs far more" in table.notice.content
    assert "Giants" not in table.notice.content


async def test_a_challenge_can_require_the_formulas_price(table):
    await keep_giants(table)
    options = {"scenario": BATTLE, "house": "prices=formula"}
    refusal = said(await table.mara.slash(table.channel, "game new", army="giants", **options))
    assert "points by the formula, and Cross the Bridge allows 1,500" in refusal
    assert "prices = formula" in (await table.challenge(**options)).content
