"""Messages on standard error, and users' text made safe for a terminal."""

import io
import logging
import re
import sys

log = logging.getLogger("bridgescore")

_SETTINGS = (
    "backbone|device|encoding|false_alarm_rate|format|group_field|id_field|language|method|pair_by"
    "|pair_field|precision|template|text_field"
)
# Control characters move the cursor or retitle the window, and the rest reorder what follows.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    """On one line, with each control character spelled out."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], str(text))


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def with_flags(message: str) -> str:
    """The library names a setting as Python and the config do. Here it is a flag."""

    def flag(match: re.Match[str]) -> str:
        return "--input-format" if match[1] == "format" else "--" + match[1].replace("_", "-")

    return re.sub(f"`({_SETTINGS})`", flag, message)


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        level = "" if record.levelno == logging.INFO else f"{record.levelname.lower()}: "
        wipe = "\r\x1b[K" if shows_progress() else ""
        print(
            wipe + level + printable_lines(with_flags(record.getMessage())),
            file=sys.stderr,
            flush=True,
        )


def shows_progress() -> bool:
    return sys.stderr.isatty()


def start() -> None:
    log.handlers, log.propagate = [_Handler()], False
    log.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file or a pipe gets UTF-8 whatever the locale.
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
