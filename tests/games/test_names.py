from bot.games.names import MAY_BE_NAMED, Names


async def test_the_wish_not_to_be_named_outlives_an_erasure_and_can_be_undone(world):
    names, alice, bob = world.app.part(Names), world.alice, world.bob

    async def unnamed():
        players = f"(SELECT x_id AS user_id FROM games) AS players WHERE NOT {MAY_BE_NAMED}"
        in_sql = {user for (user,) in world.sql(f"SELECT user_id FROM {players}")}
        assert await world.as_bot(names.unnamed([alice.id, bob.id, None])) == in_sql
        return in_sql

    await world.as_bot(names.choose(alice.id, named=False))
    for who in (alice, bob):
        await world.play_out(who, await world.start(who))
    assert await unnamed() == {alice.id}
    await world.erase(alice)
    await world.start(alice)
    assert await unnamed() == {alice.id}
    await world.as_bot(names.choose(alice.id, named=True))
    assert await unnamed() == set()
