"""All that answers people. A process has one, however many connections to Discord it has."""

import time

import discord

from bot.chat.background.chore import Chore
from bot.chat.background.edit_sender import EditSender
from bot.chat.board_updater import BoardUpdater
from bot.chat.commands.admin import AdminCommands
from bot.chat.commands.game_buttons import GameButtons
from bot.chat.commands.game_list import GameList
from bot.chat.commands.leaderboards import Leaderboards
from bot.chat.commands.member import MemberCommands
from bot.chat.commands.play import PlayCommands
from bot.chat.commands.reposter import Reposter
from bot.chat.commands.tournament import TournamentCommands
from bot.chat.interactions.limits import Limits
from bot.chat.interactions.router import ButtonRouter
from bot.chat.interactions.runner import InteractionRunner
from bot.services import Services
from bot.services.cluster import RENEW_EVERY
from bot.services.uptime import BEAT_EVERY


class Frontend:
    """Wires the commands and the buttons to the services. `client` sends the queued edits."""

    def __init__(self, client: discord.Client, services: Services) -> None:
        self.services = services
        boards = BoardUpdater(services)
        limits = Limits(services.settings.commands_per_minute, lambda: time.monotonic())
        self.runner = InteractionRunner(limits, services.cluster, services.guilds)
        self.sender = EditSender(client, services, boards)
        self.heartbeat = Chore(
            services.uptime.beat, RENEW_EVERY if services.cluster else BEAT_EVERY
        )
        reposter = Reposter(services, boards, self.sender)
        game_list, leaderboards = GameList(services, reposter), Leaderboards(services)
        tournaments = TournamentCommands(services, boards, reposter, self.sender.messenger)
        member = MemberCommands(services, self.runner, game_list, leaderboards)
        admin = AdminCommands(services, self.runner, leaderboards, tournaments)
        play = PlayCommands(services, self.runner, boards)
        self.commands = (play.command(), member, admin)
        self.buttons = ButtonRouter(limits)
        games = GameButtons(services, boards)
        for owner in (games, game_list, leaderboards, tournaments, play, member, admin):
            owner.register(self.buttons)
