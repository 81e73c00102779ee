import asyncio
import os
from pathlib import Path

import psutil
import pytest

from bot.ai.compiler import CACHE_SETTING, use_writable_cache
from bot.ai.worker import Worker
from bot.errors import Refusal, SetupError
from engine.variants import BY_KEY


async def test_a_job_that_fails_says_why_in_one_line():
    with pytest.raises(SetupError, match=r"`train` failed \(.*damaged, or is not a network"):
        await anext(Worker().results("train", 9, 1, 1, 1, given=b"nonsense"))


async def test_stopping_kills_the_job():
    worker, network = Worker(), BY_KEY["ultimate"].shipped().pack()
    first = asyncio.ensure_future(anext(worker.results("train", 9, 100, 50_000, 1, given=network)))
    await asyncio.sleep(0.1)
    (child,) = (p for p in psutil.Process().children() if "engine.worker" in p.cmdline())
    worker.stop()
    with pytest.raises(Refusal, match="restarting"):
        await first
    assert not child.is_running()


@pytest.mark.parametrize("writable", [True, False])
def test_kernels_in_a_read_only_folder_are_copied_to_where_numba_will_read_them(
    monkeypatch, writable
):
    Path("image/five").mkdir(parents=True)
    Path("image/five/proof.nbi").write_text("compiled")
    monkeypatch.setenv(CACHE_SETTING, "image")
    monkeypatch.setattr(os, "access", lambda *_: writable)  # Root may write anywhere.
    use_writable_cache(Path("data"))
    cache = Path(os.environ[CACHE_SETTING])
    assert cache == (Path("image") if writable else Path("data/compiled").resolve())
    assert (cache / "five/proof.nbi").read_text() == "compiled"
