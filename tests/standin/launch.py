"""`python launch.py PORT MODULE ARGS...`: run a module with discord.py aimed at the stand-in."""

import runpy
import sys

import discord
import yarl


def run(port, module, *arguments):
    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")
    sys.argv = [module, *arguments]
    runpy.run_module(module, run_name="__main__")


if __name__ == "__main__":
    run(*sys.argv[1:])
