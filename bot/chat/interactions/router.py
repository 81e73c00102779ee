"""Taking each click to the handler that was registered for its button."""

from collections.abc import Awaitable, Callable

from bot.chat.interactions.limits import Limits
from bot.chat.interactions.reply import Reply
from bot.chat.views.buttons import Action, ButtonId

ButtonHandler = Callable[[Reply, ButtonId], Awaitable[None]]


class ButtonRouter:
    """Knows the handler of each action. It keeps nothing about any one message."""

    def __init__(self, limits: Limits) -> None:
        self.handlers: dict[Action, ButtonHandler] = {}
        self._limits = limits
        self._free: set[Action] = set()

    def register(self, action: Action, handler: ButtonHandler, *, free: bool = False) -> None:
        """A `free` button races a deadline, so a person's limit on commands never refuses it."""
        self.handlers[action] = handler
        if free:
            self._free.add(action)

    async def route(self, reply: Reply) -> None:
        button = ButtonId.parse(reply.interaction.custom_id or "")
        if button.action not in self._free:
            self._limits.charge(reply.user_id)
        await self.handlers[button.action](reply, button)
