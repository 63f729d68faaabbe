"""The flags of each subcommand. Imports nothing heavy, so that `--help` answers at once."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

from bridgescore import __version__
from bridgescore.installation import presets

Parser = argparse.ArgumentParser

_FILES = "text, Markdown, JSON, CSV or parquet files, folders or archives; - is standard input"
_CORPORA = ("wikisection", "wikitext", "wikiextractor", "wsj", "hc3")


def _score(parser: Parser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=_FILES)
    _output(parser, "table", "jsonl", "csv")
    parser.add_argument(
        "--keep",
        action="append",
        default=[],
        metavar="NAME",
        help="copy this field to the output; may be repeated, and '*' is all",
    )
    parser.add_argument("--signature", action="store_true", help="add the signature to each row")
    _model(parser)
    _input(parser)


def _explain(parser: Parser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=_FILES)
    _output(parser, "text", "jsonl", "html")
    parser.add_argument(
        "--top", type=_count, metavar="N", help="transitions to list (default: 5, and all in jsonl)"
    )
    _model(parser)
    _input(parser)


def _compare(parser: Parser) -> None:
    parser.add_argument("a", type=Path, metavar="A", help="one system's texts: a file or folder")
    parser.add_argument("b", type=Path, metavar="B", help="the other's")
    _output(parser, "table", "json")
    parser.add_argument(
        "--pair-by",
        choices=["auto", "id", "position"],
        default="auto",
        help="auto is by id or file name if both sides have them, and else by position",
    )
    _model(parser)
    _input(parser)


def _fit(parser: Parser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="CORPUS", help=_FILES)
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="the folder for the model"
    )
    parser.add_argument("--force", action="store_true", help="replace a model that is in DIR")
    parser.add_argument(
        "--group-field", metavar="NAME", help="documents that share its value stay in one split"
    )
    parser.add_argument("--language", metavar="CODE", help="such as de (default: detected)")
    group = parser.add_argument_group("backbone")
    group.add_argument(
        "--backbone",
        metavar="NAME",
        help="a Hugging Face name or a folder (default: an English or a multilingual MiniLM)",
    )
    group.add_argument("--revision", help="of the backbone")
    group.add_argument("--pooling", choices=["mean", "eot"], default="mean", help="default: mean")
    _device(group.add_argument)
    _input(parser)


def _run(parser: Parser) -> None:
    parser.add_argument(
        "preset",
        nargs="?",
        metavar="PRESET",
        help=f"{', '.join(presets())}, or a YAML file (default: demo)",
    )
    parser.add_argument(
        "rest",
        nargs="*",
        metavar="ARGUMENT",
        help="for snakemake, such as targets, -n or --cores 2",
    )


def _audit(parser: Parser) -> None:
    parser.add_argument("results", type=Path, metavar="RESULTS", help="such as results/demo")
    parser.add_argument(
        "--document", metavar="ID", help="show this document's sentences, shuffles and scores"
    )
    parser.add_argument("--corpus", metavar="NAME", help="if several have a document of that id")
    _output(parser, "text", "jsonl")


_COMMANDS = {
    "score": (_score, "Give each document a coherence from 0 to 1, and its SPM."),
    "explain": (_explain, "Show the transitions at which a document breaks."),
    "compare": (_compare, "Compare two systems' texts, with a paired bootstrap test."),
    "fit": (_fit, "Fit a model for your own domain or language, from a few hundred documents."),
    "run": (_run, "Run the pipeline. Results go to results/ in the current directory."),
    "audit": (_audit, "Say which files of a run are stale, changed or missing."),
}


def parser(words: Sequence[str]) -> Parser:
    """The parser for what follows the subcommand. With none, it prints help or an error."""
    top = Parser(prog="bridgescore", description="Measure how coherent a long text is.")
    top.add_argument("--version", action="version", version=f"bridgescore {__version__}")
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    parsers = {}
    for name, (add_flags, summary) in _COMMANDS.items():
        # An abbreviation would stop working when a later release adds a flag.
        parsers[name] = commands.add_parser(
            name, help=summary, description=summary, allow_abbrev=False
        )
        add_flags(parsers[name])
    if not words or words[0] not in parsers:
        top.parse_args(words or ["--help"])
        top.error("the command comes first")
    return parsers[words[0]]


def _output(parser: Parser, *formats: str) -> None:
    parser.add_argument(
        "--format", choices=formats, help=f"default: by the name of --output, or else {formats[0]}"
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: standard output"
    )
    parser.set_defaults(formats=formats)


def _model(parser: Parser) -> None:
    group = parser.add_argument_group("model")
    group.add_argument(
        "--model",
        type=Path,
        metavar="DIR",
        help="from fit or run (default: the shipped English one)",
    )
    group.add_argument(
        "--backbone",
        type=Path,
        metavar="DIR",
        help="a copy of the model's backbone, where the Hugging Face hub is out of reach",
    )
    _device(group.add_argument)


def _device(add_argument: Callable[..., object]) -> None:
    add_argument(
        "--device", choices=["auto", "cpu", "cuda"], default="auto", help="default: cuda if present"
    )


def _input(parser: Parser) -> None:
    group = parser.add_argument_group("input")
    group.add_argument(
        "--text-field", metavar="NAME", help="the column or key with the text (default: text)"
    )
    group.add_argument("--id-field", metavar="NAME", help="the one with the id (default: id)")
    group.add_argument(
        "--input-format",
        choices=["auto", "text", "markdown", "lines", "json", "csv", "parquet", *_CORPORA],
        default="auto",
        help="default: by name or content; in lines, each line is a document",
    )
    group.add_argument("--markdown", action="store_true", help="take every text as Markdown")
    group.add_argument(
        "--encoding", metavar="NAME", help="if not UTF-8, UTF-16, UTF-32 or Windows-1252"
    )


def _count(word: str) -> int:
    if not word.isdecimal() or not int(word):
        raise argparse.ArgumentTypeError(f"expected a number from 1, not {word!r}")
    return int(word)
