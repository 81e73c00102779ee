"""What holds against a member, what admins have done, and asking before they do more."""

from discord import ButtonStyle

from bot.chat.views.buttons import Action, ButtonId
from bot.chat.views.lists import pager
from bot.chat.views.parts import View, card, lines, row
from bot.chat.views.people import mention
from bot.domain.moderation import Act, RecordedAct, Sanctions
from bot.domain.paging import Page
from bot.i18n import RelativeTime, Texts

ACTS = tuple(Act)


def member_view(t: Texts, user_id: int, sanctions: Sanctions, acts: Page[RecordedAct]) -> View:
    held = [t(f"member.{name}") for name, holds in sanctions._asdict().items() if holds]
    buttons = [
        ButtonId(Action.ASK_ACT, 0, user_id, code).button(t(f"button.{act}"))
        for code, act in enumerate(ACTS)
        if sanctions.after(act) != sanctions
    ]
    return card(
        lines(f"### {mention(t, user_id)}", *(held or [t("member.clear")])),
        row(*buttons),
        *([_record(t, acts)] if acts.items else []),
        *pager(t, Action.MEMBER, user_id, acts),
    )


def acts_view(t: Texts, acts: Page[RecordedAct]) -> View:
    return card(_record(t, acts), "-# " + t("member.how"), *pager(t, Action.MEMBER, 0, acts))


def confirm_act_view(t: Texts, user_id: int, act: Act) -> View:
    confirm = ButtonId(Action.ACT, 0, user_id, ACTS.index(act))
    return card(
        t(f"confirm.{act}", player=mention(t, user_id)),
        row(
            ButtonId(Action.MEMBER, 0, user_id).button(t("button.back")),
            confirm.button(t(f"button.{act}"), style=ButtonStyle.danger),
        ),
    )


def _record(t: Texts, acts: Page[RecordedAct]) -> str:
    def line(act: RecordedAct) -> str:
        people = {"admin": mention(t, act.admin_id), "player": mention(t, act.user_id)}
        facts = [str(RelativeTime(act.at)), t(f"act.{act.act}", **people)]
        if act.act is Act.UNRANK:
            facts.append(t("member.refunded", number=act.refunded))
        return "- " + " · ".join(facts)

    return lines(f"**{t('member.record')}**", lines(*map(line, acts.items)) or t("member.none"))
