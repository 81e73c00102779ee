from tests.messages import text


async def ai_figures(world, who=None):
    """The text of the second page of `/ttt-admin status`."""
    status = (await world.slash(who or world.admin, "ttt-admin status")).response
    await world.click(who or world.admin, status, "The AI's figures")
    return text(status)
