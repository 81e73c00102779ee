"""Ways for the stand-in's REST API to misbehave. Each is given a request and its real handler."""

import asyncio
import socket
import struct

from tests.standin.server import answer, error


def once(discord, word, fault):
    """Apply `fault` to the next request whose path has `word` in it."""

    async def apply(request, handler):
        if word not in request.path:
            return await handler(request)
        discord.fault = None
        return await fault(request, handler)

    discord.fault = apply


def rate_limit(seconds, *, is_global=False):
    async def limited(request, handler):
        return answer({"retry_after": seconds, "global": is_global}, 429, Via="1.1 stand-in")

    return limited


def failing(status, code=0):
    async def fail(request, handler):
        return error(status, code)

    return fail


async def failing_after_it_worked(request, handler):
    await handler(request)
    return error(500, 0)


async def reset(request, handler):
    """With no time to linger, closing a socket sends a reset, which is errno 104 on Linux."""
    no_linger = struct.pack("ii", 1, 0)
    if request.transport:
        connection = request.transport.get_extra_info("socket")
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, no_linger)
        request.transport.abort()
    return error(500, 0)


def hanging(seconds):
    """The request is carried out in the end, long after the bot may have given up on it."""

    async def hang(request, handler):
        if request.content_type == "application/json":
            await request.read()
        await asyncio.sleep(seconds)
        return await handler(request)

    return hang
