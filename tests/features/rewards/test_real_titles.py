from bot.features.rewards.views import number_of
from tests.features.rewards.test_rewards import Club
from tests.messages import text


async def test_duels_earn_the_leaders_role_and_a_bar_or_an_erasure_ends_it(world):
    club = Club(world, {})
    page = await club.page()
    await club.boss.select(page, [club.gold], custom_id=f"ttt:1:reward:{number_of('leader')}:0:0")
    for loser in (world.bob, world.carol, world.admin):
        assert club.wearing(club.gold) == set()
        await world.beat(world.alice, loser)
    await world.wait(10)
    assert club.wearing(club.gold) == {world.alice.id}
    await world.click(club.boss, page, "Back")
    await world.click(club.boss, page, "Reward roles")
    assert "**Season's leader** · alice" in text(page)
    for act, wearing in (("Bar", set()), ("Readmit", {world.alice.id})):
        await world.act_on(world.alice, act)
        await world.wait(10)
        assert club.wearing(club.gold) == wearing
    await world.erase(world.alice)
    assert club.wearing(club.gold) == set()
