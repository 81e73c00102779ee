import asyncio
import threading

import pytest

from bot.concurrency import pool as pool_module
from bot.concurrency.pool import SPARE_THREADS, Pool
from bot.errors import Refusal


@pytest.fixture
def pool():
    made = Pool("test", workers=1, most_waiting=2)
    yield made
    made.close()


@pytest.fixture
def gate():
    event = threading.Event()
    yield event
    event.set()


async def test_a_job_runs_off_the_event_loop_and_its_error_reaches_the_caller(pool):
    assert await pool.run(threading.get_ident) != threading.get_ident()
    with pytest.raises(ZeroDivisionError):
        await pool.run(lambda: 1 / 0)


async def test_jobs_wait_their_turn_and_one_too_many_is_refused(pool, gate):
    done = []
    jobs = [gate.wait, lambda: done.append(1), lambda: done.append(2)]
    waiting = [asyncio.create_task(pool.run(job)) for job in jobs]
    await asyncio.sleep(0.05)
    with pytest.raises(Refusal, match="busy"):
        await pool.run(lambda: done.append(3))
    assert done == []
    gate.set()
    await asyncio.gather(*waiting)
    assert done == [1, 2]


async def test_stalled_jobs_get_stand_ins_until_those_run_out(pool, gate, monkeypatch):
    async def stall():
        with monkeypatch.context() as patch, pytest.raises(Refusal, match="busy"):
            patch.setattr(pool_module, "JOB_TIMEOUT", 0.01)
            await pool.run(gate.wait)

    for _ in range(SPARE_THREADS - 1):
        await stall()
    assert await pool.run(lambda: "done") == "done"
    await stall()
    with pytest.raises(Refusal, match="busy"):
        await pool.run(lambda: "done")
