"""The demo, spoken to as its own page speaks to it."""

import asyncio
import json
import re
import sys
import time
import uuid
from contextlib import asynccontextmanager
from datetime import datetime

import aiohttp

from tests.messages import buttons, text


class Tab:
    def __init__(self, http):
        self.http, self.sequence = http, 0

    async def get(self, what):
        async with self.http.get(f"/api/{what}") as answer:
            return await answer.json()

    async def act(self, kind, seen, **details):
        """`seen` is the state that the page last drew."""
        body = details | {
            "kind": kind,
            "protocol_version": 3,
            "sequence": self.sequence + 1,
            "request_id": str(uuid.uuid4()),
            "generation": seen["context"]["generation"],
            "bot_generation": seen["botGeneration"],
            "published_revision": seen["publishedRevision"],
        }
        async with self.http.post("/api/action", json=body) as answer:
            receipt = await answer.json()
        self.sequence = receipt["expectedSequence"]
        return receipt["settlement"]

    async def command(self, name, seen=None, **options):
        entry = next(e for e in (await self.get("commands"))["entries"] if e["invocation"] == name)
        return await self.act(
            "run_command",
            seen or await self.get("state"),
            command_id=entry["commandId"],
            path=entry["path"],
            schema_fingerprint=entry["schemaFingerprint"],
            options=options,
        )

    async def click(self, label):
        seen = await self.get("state")
        target, button = next(
            (message_id, button)
            for message_id, message in reversed(seen["messages"].items())
            for button in buttons(message["components"])
            if button.get("label") == label
        )
        return await self.act("click", seen, target_id=target, control_key=button["control_key"])

    async def shows(self, words):
        async with asyncio.timeout(30):
            while words not in (shown := await self.text()):  # noqa: ASYNC110
                await asyncio.sleep(0.1)
        return shown

    async def text(self):
        return "\n".join(
            text(m["components"]) for m in (await self.get("state"))["messages"].values()
        )


@asynccontextmanager
async def demo_tab(tick):
    program = f"import bot.cli.demo_clock as clock, bot.cli; clock.TICK = {tick}; bot.cli.main()"
    demo = await asyncio.create_subprocess_exec(
        sys.executable, "-u", "-c", program, "demo", stdout=asyncio.subprocess.PIPE
    )
    try:
        line = (await demo.stdout.readline()).decode()
        origin, secret = re.fullmatch(r"Open (http://127\.0\.0\.1:\d+)/#(.+)\n", line).groups()
        headers = {"X-Simcord-Capability": secret, "Origin": origin}
        async with aiohttp.ClientSession(origin, headers=headers, raise_for_status=True) as http:
            async with http.post("/api/pages", json={}) as opened:
                http.headers["X-Simcord-Context"] = (await opened.json())["context"]["id"]
            yield Tab(http)
    finally:
        demo.terminate()
        code = await demo.wait()
    assert code == 0


async def test_the_demo_takes_every_tap_keeps_todays_date_skips_and_leaves_nothing(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("TTT_SELF_PLAY_GAMES", "1000")
    began = int(time.time())
    async with demo_tab(tick=0) as tab:  # Time never stops moving, so every tap meets it.
        first = await tab.get("state")
        assert [await tab.command("ttt help") for _ in range(5)] == ["settled"] * 5
        assert await tab.command("ttt-admin status", seen=first) == "settled"
        await tab.click("The AI's figures")
        state = await tab.get("state")
        assert await tab.command("tictactoe", board="ultimate") == "settled"
        assert "Board 9: empty." in json.dumps(await tab.get("state"))
        await tab.command("ttt-admin schedule")
        for label in ("Start", "A week"):
            await tab.click(label)
        shown = await tab.shows("Skip ahead:")
        assert shown.count("Puzzle of") in (6, 7, 8)  # That week the clocks may change.
        assert "Weekly tournament · 5×5" in shown
        for stranger in ({"Host": "example.com"}, {"Origin": "http://example.com"}):
            refused = await tab.http.get("/api/state", headers=stranger, raise_for_status=False)
            assert refused.status == 401
    stored = int(re.search(r"Stored <t:(\d+)", json.dumps(state))[1])
    today = datetime.fromisoformat(state["profile"]["presentationTime"])
    assert began <= stored <= today.timestamp()
    assert not (tmp_path / "data").exists()
