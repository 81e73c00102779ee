"""What admins see: the log, a retrain, the bot's status and the export."""

from bot.chat.views.cells import faces
from bot.chat.views.parts import View, card, download, lines, picture
from bot.domain.guild_settings import GuildSettings
from bot.domain.history import Day
from bot.domain.logs import LogInfo
from bot.i18n import RelativeTime, Texts, texts_for
from bot.services.reports import Export
from bot.services.training import Progress, Report
from engine.evaluation.grade import Grade
from engine.learning.log import Results
from engine.learning.taught import Round, TaughtNetwork
from engine.variants import BY_ID, AnyVariant

BAR_WIDTH = 16
EXPORT = "results.csv"
MOST_ROUNDS_SHOWN = 20
BACKENDS = {"fann": "FANN", "numpy": "NumPy"}


def progress_view(t: Texts, share: float) -> View:
    bar = "█" * round(BAR_WIDTH * share) + "░" * (BAR_WIDTH - round(BAR_WIDTH * share))
    text = t("retrain.progress", bar=f"`{bar}`", percent=t.percent(share))
    return card(f"### {t('retrain.title')}", text)


def report_view(t: Texts, report: Report) -> View:
    verdict = "turned_down" if not report.live else "forced" if report.falls_short else "done"
    audit = lines(
        f"**{t('retrain.audit')}**",
        _grade(t, "retrain.before", report.before) if report.before else None,
        _grade(t, "retrain.after", report.after),
    )
    return card(
        f"### {t(f'retrain.{verdict}')}",
        describe_log(t, report.variant, report.results),
        audit,
        *([] if report.live else [t("retrain.advice")]),
    )


def rounds_view(t: Texts, rounds: list[Round]) -> View:
    winners = [each.number for each in rounds if each.winner]
    results = (
        t(f"rounds.{'won' if winner else 'lost'}", number=number, score=t.percent(score or 0))
        for number, score, winner in rounds[-MOST_ROUNDS_SHOWN:]
    )
    verdict = t("rounds.live", number=winners[-1]) if winners else t("rounds.kept")
    return card(f"### {verdict}", lines(*results), "-# " + t("rounds.note"))


def _grade(t: Texts, key: str, grade: Grade) -> str:
    counts = {"mistakes": grade.mistakes, "positions": grade.positions}
    if grade.wins_against_random:
        x, o = map(t.percent, grade.wins_against_random)
        summary = t("retrain.grade", **counts, x=x, o=o)
    else:
        summary = t("retrain.estimate", **counts, margin=grade.margin)
    return "- " + t(key, grade=summary)


def status_view(
    t: Texts,
    logs: list[LogInfo],
    networks: dict[AnyVariant, TaughtNetwork],
    backend: str,
    in_play: tuple[int, int],
    progress: Progress | None,
    days: list[Day],
) -> View:
    stored = (
        lines(
            describe_log(t, BY_ID[log.variant_id], log.results),
            "-# " + t("status.stored", when=RelativeTime(log.stored_at)),
        )
        for log in logs
    )
    taught = (t("status.taught", board=v.name, number=n.rounds) for v, n in networks.items())
    now = lines(
        t("status.network", backend=BACKENDS[backend]),
        t("status.in_play", here=in_play[0], everywhere=in_play[1]),
        t("status.retraining", percent=t.percent(progress.share)) if progress else None,
    )
    activity = lines(
        t("status.activity", days=len(days), games=sum(day.games for day in days)),
        "-# " + t("status.legend"),
    )
    chart = picture(t("status.alt"))
    return card(f"### {t('status.title')}", chart, activity, *stored, *taught, now)


def export_view(t: Texts, export: Export) -> View:
    text = t("export.whole" if export.is_whole else "export.cut", number=export.games)
    return card(text, download(EXPORT)).with_file(export.file, EXPORT)


def settings_view(t: Texts, server: GuildSettings) -> View:
    language = texts_for(server.language).name if server.language else t("language.auto")
    values = {
        "channels": ", ".join(f"<#{c}>" for c in server.channels) or t("settings.anywhere"),
        "roles": ", ".join(f"<@&{role}>" for role in server.roles) or t("settings.anyone"),
        "level": t(f"level.{server.level}"),
        "move_time": t.duration(server.move_time),
        "marks": " ".join(faces(server.x_face, server.o_face).values()),
        "colour": f"`#{server.colour:06X}`",
        "language": language,
        "open_games": server.open_games,
    }
    return card(
        f"### {t('settings.title')}",
        lines(*(t(f"settings.{name}", value=value) for name, value in values.items())),
        f"-# {t('settings.note')}",
        colour=server.colour,
    )


def describe_log(t: Texts, variant: AnyVariant, results: Results) -> str:
    games = sum(results)
    x, o, draw = (t.percent(count / games) for count in results)
    return lines(
        t("log.games", board=variant.name, count=games),
        t("log.results", **results._asdict(), x_share=x, o_share=o, draw_share=draw),
    )
