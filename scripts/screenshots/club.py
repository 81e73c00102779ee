"""Scenes of slow duels, puzzles, tournaments, seasons, moderation and the schedule."""

import random

import discord

from bot.clock import DAY
from tests.features.puzzles import test_puzzle as puzzles
from tests.features.tournaments import test_tournaments as tournaments
from tests.messages import buttons, free_cells, open_buttons, text

NAMES = ("Dave", "Érin 🌸", "__fred__", "Григорий", "Hana of the Very Long Nickname")


async def answer(world, who, command, **options):
    return (await world.slash(who, command, **options)).response


async def duel_scenes(world):
    alice, bob, rng = world.alice, world.bob, random.Random(3)
    board = await world.duel_under_way(clock=DAY)
    yield "notice", alice, (notice := world.newest_message())
    yield "notices-off", bob, (await world.click(bob, notice, "Switch notices off")).response
    await world.click(bob, board, "Offer a draw")
    yield "draw-offer", alice, board
    await world.wait(DAY * 0.8)
    yield "hurry", alice, world.newest_message()
    await world.duel(world.carol, alice, clock=3 * DAY, board="5x5")
    await world.start(open=True)
    yield "games", alice, (listing := await answer(world, alice, "ttt games"))
    moved = (await world.press(alice, listing, buttons(listing)[1]["custom_id"])).response
    yield "pointer", alice, board
    await world.click(alice, moved, "Accept the draw")
    yield "agreed-early", alice, moved
    yield "rated", alice, await world.beat(alice, bob)
    ultimate = await world.start(board="ultimate", level="medium")
    while choices := open_buttons(ultimate):
        await world.click(alice, ultimate, rng.choice(choices))
    yield "history", alice, (history := await answer(world, alice, "ttt history"))
    yield (
        "replay",
        alice,
        (await world.press(alice, history, buttons(history)[0]["custom_id"])).response,
    )


async def puzzle_scenes(world):
    alice, bob = world.alice, world.bob
    for weekday, board in ((0, "5x5"), (3, "ultimate")):
        await puzzles.go_to(world, weekday)
        yield f"puzzle-{board}", bob, (message := await puzzles.open_puzzle(world, bob))
        wrong = [cell for cell, right in puzzles.verdicts(world, bob).items() if not right]
        for number, cell in enumerate(wrong[:3]):
            if "Pick another" in str(buttons(message)):
                await world.click(bob, message, "Pick another board")
            await puzzles.play(world, bob, message, cell)
            if number != 1:
                yield f"puzzle-{board}-{'failed' if number else 'missed'}", bob, message
        yield f"puzzle-{board}-solved", alice, (solved := await puzzles.solve(world, alice))
    yield "puzzle-shared", bob, (await world.click(alice, solved, "Post here")).response


async def tournament_scenes(world):
    alice, admin, rng = world.alice, world.admin, random.Random(1)
    people = [alice, world.bob, world.carol, *map(world.member, NAMES)]
    no_threads = {world.guild.me: discord.PermissionOverwrite(create_public_threads=False)}
    world.channel = world.guild.create_text_channel("cup", overwrites=no_threads)
    message = await tournaments.announce(world, people)
    await world.wait(1)
    yield "tournament-joining", alice, message
    yield (
        "tournament-manage",
        admin,
        (card := (await world.click(admin, message, "Manage")).response),
    )
    await world.click(admin, card, "Cancel the tournament")
    yield "tournament-cancel", admin, card
    await tournaments.manage(world, message, "Start now")
    yield "tournament-round", alice, world.newest_message()
    yield "tournament-withdraw", alice, (await world.click(alice, message, "Withdraw")).response
    for number, (x, o) in enumerate(p for _ in range(3) for p in tournaments.pairs(world, people)):
        invitation = await tournaments.open_game(world, message, x)
        if number == 6:
            yield "tournament-invitation", alice, invitation
            await world.wait(1)
            yield "tournament", alice, message
        board = await tournaments.open_game(world, message, o)
        while free := free_cells(board):
            await world.click(
                x if f"{x.mention} to move" in text(board) else o, board, rng.choice(free)
            )
        await world.wait(1)
    yield "tournament-champion", alice, world.newest_message()
    yield "tournament-over", alice, message


async def admin_scenes(world):
    alice, admin = world.alice, world.admin
    yield "leaderboard", alice, await answer(world, alice, "ttt leaderboard")
    card = await answer(world, admin, "ttt-admin member", member=world.carol)
    await world.click(admin, card, "Take off the rankings")
    yield "member-confirm", admin, card
    await world.click(admin, card, "Take off the rankings")
    yield "member", admin, card
    yield "season", admin, (asked := await answer(world, admin, "ttt-admin season"))
    yield "champions", alice, (await world.click(admin, asked, "Close the season")).followups[0]
    yield "status", admin, await answer(world, admin, "ttt-admin status")
    yield "export", admin, await answer(world, admin, "ttt-admin export")


async def schedule_scenes(world):
    admin = world.admin
    yield "schedule", admin, (screen := await answer(world, admin, "ttt-admin schedule"))
    await world.click(admin, screen, "Start")
    await world.wait(DAY // 2 + 1)
    await world.wait(DAY // 2)
    for name, words in (("daily-post", "Puzzle of"), ("tournament-weekly", "Weekly tournament ·")):
        for message in [m for m in map(world.live, world.channel.history()) if words in text(m)][
            -1:
        ]:
            yield name, world.alice, message
    await world.click(
        admin, screen := await answer(world, admin, "ttt-admin schedule"), "Reward roles"
    )
    yield "rewards", admin, screen


async def scenes(world):
    """Yields a name, who is looking, and a message."""
    for part in (duel_scenes, puzzle_scenes, tournament_scenes, admin_scenes, schedule_scenes):
        async for scene in part(world):
            yield scene
