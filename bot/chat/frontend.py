"""All that answers people. A process has one, however many connections to Discord it has."""

import time

import discord

from bot.chat.background.chore import Chore
from bot.chat.background.edit_sender import EditSender
from bot.chat.board_updater import BoardUpdater
from bot.chat.commands.admin import AdminCommands
from bot.chat.commands.game_buttons import GameButtons
from bot.chat.commands.game_list import GameList
from bot.chat.commands.member import MemberCommands
from bot.chat.commands.play import PlayCommands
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
        self.runner = InteractionRunner(limits, services.cluster)
        self.sender = EditSender(client, services, boards)
        self.heartbeat = Chore(
            services.uptime.beat, RENEW_EVERY if services.cluster else BEAT_EVERY
        )
        game_list = GameList(services, boards, self.sender)
        member = MemberCommands(services, self.runner, game_list)
        admin = AdminCommands(services, self.runner)
        play = PlayCommands(services, self.runner, boards)
        self.commands = (play.command(), member, admin)
        self.buttons = ButtonRouter(limits)
        for owner in (GameButtons(services, boards), game_list, play, member, admin):
            owner.register(self.buttons)
