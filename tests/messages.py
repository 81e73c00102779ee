"""Reading a Components V2 message as a person would."""

FACES = {"❌": "X", "⭕": "O"}


def walk(message):
    for component in getattr(message, "components", message):
        yield component
        yield from walk(component.get("components", []))
        yield from walk([component["accessory"]] if "accessory" in component else [])


def text(message):
    return "\n".join(part["content"] for part in walk(message) if "content" in part)


def buttons(message):
    return [part for part in walk(message) if part["type"] == 2]


def labels(message):
    return [button["label"] for button in buttons(message) if button.get("label")]


def cells(message):
    return [button for button in buttons(message) if not button.get("label")]


def position(message):
    return "".join(FACES.get(cell["emoji"]["name"], ".") for cell in cells(message))


def free_cells(message):
    faces = [(cell["emoji"]["name"], bool(cell.get("disabled"))) for cell in cells(message)]
    return [i for i, face in enumerate(faces) if face == ("\N{HEAVY MINUS SIGN}", False)]


def button_id(message, which):
    """`which` is a cell, from 0, or a label."""
    if isinstance(which, int):
        return cells(message)[which]["custom_id"]
    (button,) = (button for button in buttons(message) if button.get("label") == which)
    return button["custom_id"]


def game_id(message):
    return int(buttons(message)[0]["custom_id"].split(":")[3])
