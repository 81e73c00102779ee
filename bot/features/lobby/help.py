"""`/ttt help`, in pages that each fit a phone's screen."""

from discord import ButtonStyle

from bot.chat.parts import ButtonId, View, card, pager, row
from bot.chat.reply import Reply
from bot.paging import page_of
from engine.variants import DEFAULT_VARIANT

PAGES = (("play", "more"), ("levels", "ultimate"), ("learning", "admins"))


async def help_view(reply: Reply) -> View:
    return await help_page(reply, 0, 0, number=0)


async def help_page(reply: Reply, _: int, __: int, number: int) -> View:
    t, page = reply.t, page_of(PAGES, number, 1)
    play = t("button.play", what=DEFAULT_VARIANT.name)
    ways_in = row(
        ButtonId("play").button(play, style=ButtonStyle.primary),
        ButtonId("puzzle").button(t("button.puzzle")),
    )
    return card(
        *(t(f"help.{part}") for part in page.items[0]),
        *([ways_in] if page.number == 0 else []),
        *pager(t, page, ButtonId("help")),
    )
