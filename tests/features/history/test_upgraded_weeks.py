from tests.released import open_released_world

ONE_MORE = "UPDATE tallies SET draws = 1 WHERE wins = 1;"


async def test_whoever_has_more_results_than_games_is_not_new_after_an_upgrade(tmp_path):
    async with open_released_world(tmp_path, "format-9.sql", ONE_MORE) as (world, _):
        status = await world.ask(world.admin, "ttt-admin status")
    assert "so far**\n2 active: 1 new, 1 returning" in status
