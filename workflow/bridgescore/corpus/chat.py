"""The text of a chat record: the assistant's turns, or the user's where prompts are wanted."""

import ast
import json
from collections.abc import Mapping
from contextlib import suppress

Turn = tuple[str, object]  # who speaks, and what

FIELDS = ("messages", "conversations", "conversation")
_FIELDS = (*FIELDS, "chat", "dialog", "dialogue", "turns")
_SPEAKERS, _CONTENTS = ("role", "from", "speaker", "author"), ("content", "value", "text", "parts")
_ASSISTANTS = {"assistant", "gpt", "chatgpt", "model", "bot", "chatbot", "ai", "bard", "bing"}
_USERS = {"user", "human", "prompter"}


def fields(row: Mapping[str, object]) -> list[str]:
    """Those that hold a chat. One with a usual name wins, and may be empty."""
    usual = [
        name
        for name in row
        if str(name).lower() in _FIELDS
        and (turns(row[name]) or row[name] is None or str(row[name]) == "[]")
    ]
    return usual or [name for name in row if turns(row[name])]


def turns(value: object) -> list[Turn]:
    """Empty, unless the value is a chat. A cell of a CSV file holds one as JSON or as Python."""
    if isinstance(value, str) and value.startswith("[{"):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            value = ast.literal_eval(value) if value[2:3] == "'" else json.loads(value)
    value = value.tolist() if hasattr(value, "tolist") else value
    if not isinstance(value, list) or not all(isinstance(turn, Mapping) for turn in value):
        return []
    spoken = [(str(_first(turn, _SPEAKERS)).lower(), _first(turn, _CONTENTS)) for turn in value]
    return spoken if any(speaker in _ASSISTANTS | _USERS for speaker, _ in spoken) else []


def text(spoken: list[Turn], *, prompts: bool) -> str:
    speakers = _USERS if prompts else _ASSISTANTS
    parts = (part for speaker, content in spoken if speaker in speakers for part in _parts(content))
    return "\n\n".join(filter(None, parts))


def _first(turn: Mapping[str, object], names: tuple[str, ...]) -> object:
    lower = {str(name).lower(): value for name, value in turn.items()}
    return next((lower[name] for name in names if lower.get(name) is not None), None)


def _parts(content: object) -> list[str]:
    """Not its images, its calls of tools or its reasoning."""
    parts = (
        part.get("text")
        if isinstance(part, Mapping)
        and "text" in str(part.get("type") or "text")
        and not part.get("thought")
        else part
        for part in (content if isinstance(content, list) else [content])
    )
    return [part for part in parts if isinstance(part, str)]
