"""`/ttt-admin member`, and the buttons on its answer."""

from bot.chat.interactions.access import check_admin
from bot.chat.interactions.reply import Reply
from bot.chat.interactions.router import ButtonRouter
from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.moderation import ACTS, acts_view, confirm_act_view, member_view
from bot.chat.views.parts import View
from bot.domain.moderation import Act
from bot.errors import Refusal
from bot.services import Services


class MemberCard:
    """Shows what holds against a member, and lets an admin change it after a question."""

    def __init__(self, services: Services) -> None:
        self._moderation = services.moderation
        self._settings = services.settings

    def register(self, router: ButtonRouter) -> None:
        router.register(Action.MEMBER, self._turn_page)
        router.register(Action.ASK_ACT, self._ask)
        router.register(Action.ACT, self._act)

    async def view(self, reply: Reply, user_id: int, page: int = 0) -> View:
        """One member's card, or with 0 the server's whole record."""
        acts = await self._moderation.acts(reply.guild_id, user_id or None, page)
        if not user_id:
            return acts_view(reply.t, acts)
        sanctions = await self._moderation.sanctions(reply.guild_id, user_id)
        return member_view(reply.t, user_id, sanctions, acts)

    async def _turn_page(self, reply: Reply, button: ButtonId) -> None:
        check_admin(reply.interaction, self._settings)
        await reply.update(await self.view(reply, button.step, button.value))

    async def _ask(self, reply: Reply, button: ButtonId) -> None:
        await reply.update(confirm_act_view(reply.t, button.step, self._checked(reply, button)))

    async def _act(self, reply: Reply, button: ButtonId) -> None:
        act, user_id = self._checked(reply, button), button.step
        await self._moderation.carry_out(
            reply.interaction.id, reply.guild_id, reply.user_id, user_id, act
        )
        await reply.update(await self.view(reply, user_id))

    def _checked(self, reply: Reply, button: ButtonId) -> Act:
        check_admin(reply.interaction, self._settings)
        if button.value >= len(ACTS) or not button.step:
            raise Refusal("unknown_button")
        return ACTS[button.value]
