"""Two shortcuts for `settle`, which lean on the internals of the pinned simcord.

At each turn of its loop, it works out anew why each task waits, by comparing every task with every
timer. Most tasks are the bot's idle jobs, and the answer for those holds until their timer ends.

It takes its next turn when a task ends, or else after 50 ms. A job's task never ends, so each run
of a job would cost that long.
"""

from weakref import WeakKeyDictionary

from simcord import _dpy_internals, _settlement, env

LOOK_EVERY = 0.02
"""Any shorter, and looking costs more than waiting."""

_settle = env.Env._settle_internal
_idle_until = WeakKeyDictionary()
"""For a job's timer, or a task that waits for one: the futures whose end would wake it."""


def _is_idle(task):
    futures = _idle_until.get(task)
    return futures is not None and not any(future.done() for future in futures)


def _is_parked(state, task, deadline):
    if _is_idle(task):
        return True
    if not _settlement._is_parked(state, task, deadline):
        return False
    waiter = task._fut_waiter
    if _dpy_internals.tasks_loop_sleep(task, waiter):
        _idle_until[task] = [waiter]
    elif (timers := _dpy_internals.composed_tasks(task, waiter)) and all(map(_is_idle, timers)):
        _idle_until[task] = [waiter, *(future for timer in timers for future in _idle_until[timer])]
    return True


def _virtualize_recognized_waits(state, tasks):
    _settlement._virtualize_recognized_waits(state, [task for task in tasks if not _is_idle(task)])


async def _settle_internal(self, **options):
    await _settle(self, **options | {"idle": LOOK_EVERY})


def settle_quickly(monkeypatch):
    monkeypatch.setattr(env.Env, "_settle_internal", _settle_internal)
    monkeypatch.setattr(env, "_is_parked", _is_parked)
    monkeypatch.setattr(env, "_virtualize_recognized_waits", _virtualize_recognized_waits)
