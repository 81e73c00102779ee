"""The leaderboard's other kinds, by way of the one for play against the AI."""

from bot.clock import DAY
from bot.features.ratings.rankings import KINDS, Rankings
from bot.games.names import Names
from tests.features.solo.test_rating import leave, win
from tests.messages import buttons, labels, text
from tests.world import private


async def table(world, who=None, **options):
    return await world.ask(who or world.admin, "ttt leaderboard", kind="ai", **options)


async def hold(world, who, level):
    world.script_ai(4, 2, 3, 7)
    board = await world.start(who, level=level)
    for cell in (0, 1, 6, 5, 8):
        await world.click(who, board, cell)


async def test_no_way_out_of_a_lost_game_and_no_number_of_easy_wins_buys_a_place(world):
    honest, cheat, farmer = world.bob, world.alice, world.carol
    assert "Nobody is listed" in await table(world)
    for _ in range(4):
        await world.resign(honest, await world.start(honest, level="master"))
    await hold(world, honest, "master")

    for way_out in ("Hint", "Undo", "Leave", "leave it standing"):
        world.script_ai(3)
        board = await world.start(cheat, level="master")
        await world.click(cheat, board, 0)
        if way_out == "Leave":
            await leave(world)
        elif way_out in ("Hint", "Undo"):
            world.stop_scripting()
            await world.click(cheat, board, way_out)
            world.script_ai(*([4] if way_out == "Hint" else [3, 4]))
            await world.play_out(cheat, board)
    assert world.sql("SELECT count(*) FROM games WHERE helped = 1 AND winner = 'X'") == [(2,)]
    assert "alice" not in await table(world)
    await hold(world, cheat, "master")

    await hold(world, farmer, "hard")
    for _ in range(3):
        await win(world, farmer, level="easy")
    await world.restart(keep_days=1, down_for=3 * 24 * 3600)
    assert world.sql("SELECT count(*) FROM games WHERE ending IN ('line', 'draw')") == [(0,)]
    assert (
        "🥇 alice · AI **1,025** in game 5\n"
        "🥇 bob · AI **1,025** in game 5\n"
        "🥉 carol · AI **670** in game 2\n"
    ) in await table(world)
    assert "Nobody" in await table(world, board="5x5")
    other = world.env.create_guild()
    visitor, there = other.add_member(cheat.user), other.create_text_channel("there")
    assert "Nobody" in await table(world, visitor, where=there)
    await world.erase(honest)


async def test_a_table_is_paged_switched_and_posted_without_those_who_are_to_be_left_out(world):
    people = [world.member(f"p{number}") for number in range(14)]
    for number, who in enumerate(people):
        row = (world.guild.id, who.id, max(1000 - number, 988))
        world.sql("INSERT INTO ai_bests VALUES (?, 5, ?, ?, 1, 1)", *row)
    world.guild.remove_member(people[0])
    await world.act_on(people[1], "Take off the rankings")
    await world.as_bot(world.app.part(Names).choose(people[2].id, named=False))
    await world.configure(channel=world.guild.create_text_channel("games"))

    card = (await world.slash(world.alice, "ttt leaderboard", board="5x5")).response
    await world.click(world.alice, card, "AI")
    assert text(card).startswith("### Against the AI · 5×5\n🥇 p3 ·")
    assert "`10.` p12" in text(card)
    await world.click(world.alice, card, "Next")
    assert ("`10.` p13" in text(card), "Page 2 of 2" in text(card)) == (True, True)
    posted = (await world.click(world.alice, card, "Post here")).response
    assert (posted.ephemeral, buttons(posted), "p13" in text(posted)) == (False, [], True)
    await world.click(world.alice, card, "Previous")
    await world.act_on(world.alice, "Bar")
    assert "barred" in private(await world.click(world.alice, card, "Post here"))
    await world.click(world.alice, card, "Duels")
    assert ("Leaderboard · 5×5" in text(card), "Duels" in labels(card)) == (True, False)

    world.guild.add_member(people[0].user)
    assert "🥇 p0" in await table(world, board="5x5")
    assert "Only duels have seasons" in await table(world, season=1)
    unknown = await world.press(world.alice, card, "ttt:1:ranking:9:3:0")
    assert "That button" in private(unknown)


async def test_puzzles_are_ranked_on_one_table_for_every_board(world):
    assert world.app.part(Rankings).kinds == list(KINDS)
    assert len(world.app.declared.rankings) == len(KINDS) - 1
    for days, who in enumerate((world.alice, world.bob, world.carol), 1):
        for ago in range(days):
            row = (world.guild.id, world.now() // DAY - ago, who.id)
            world.sql("INSERT INTO solvers VALUES (?, ?, ?, 0, 1)", *row)
    world.guild.remove_member(world.carol)
    shown = await world.ask(world.alice, "ttt leaderboard", kind="puzzles")
    assert ("🥇 bob · **2**" in shown, "🥈 alice" in shown, "carol" in shown) == (True, True, False)
    await world.act_on(world.bob, "Bar")
    card = (await world.slash(world.alice, "ttt leaderboard", kind="puzzles")).response
    assert ("bob" in text(card), "🥇 alice" in text(card)) == (False, True)
    await world.click(world.alice, card, "Hide my name")
    card = (await world.slash(world.alice, "ttt leaderboard", kind="puzzles")).response
    assert ("alice" in text(card), "Show my name" in labels(card)) == (False, True)
    refused = await world.ask(world.alice, "ttt leaderboard", kind="puzzles", board="3x3")
    assert "the same for every board" in refused
