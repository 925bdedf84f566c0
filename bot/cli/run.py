"""`warpost run`: the real bot."""


def run() -> None:
    """Connect to Discord and referee games until stopped. Needs DISCORD_TOKEN.

    Example: DISCORD_TOKEN=… warpost run
    """
    import asyncio

    from bot.config import Config
    from bot.runtime.process import serve

    asyncio.run(serve(Config.from_environment()))
