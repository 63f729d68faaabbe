"""The flags of each subcommand. Imports nothing heavy, so that `--help` answers at once."""

import argparse
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from bridgescore import __version__
from bridgescore.registry.formats import NAMES
from bridgescore.registry.ood_methods import DEFAULT, FALSE_ALARM_RATE, METHODS
from bridgescore.store.installation import FITTABLE, presets

Parser = argparse.ArgumentParser

_FILES = (
    "documents (text, Markdown, Word, PDF, HTML, LaTeX, rst, EPUB), rows (JSON, CSV, parquet), "
    "folders or archives; - is standard input"
)


def _score(parser: Parser) -> None:
    _rows(parser)
    parser.add_argument(
        "--workers",
        type=_count,
        default=1,
        metavar="N",
        help="processes that share the cores; worth it for a corpus, above all with --model fast",
    )
    _precision(_model(parser))
    _input(parser)


def _rows(parser: Parser) -> None:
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


def _explain(parser: Parser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=_FILES)
    _output(parser, "text", "jsonl", "html")
    parser.add_argument(
        "--top",
        type=_count,
        metavar="N",
        help="also list the N weakest transitions, flagged or not (jsonl has all by default)",
    )
    parser.add_argument(
        "--check", action="store_true", help="exit with status 3 if there is a finding"
    )
    _precision(_model(parser))
    _input(parser)


def _extract(parser: Parser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=_FILES)
    _output(parser, "text", "jsonl")
    parser.add_argument("--language", default="en", metavar="CODE", help="default: en")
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
    _precision(_model(parser))
    _input(parser)


def _rank(parser: Parser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="a file or folder for each system"
    )
    parser.add_argument("--by", metavar="NAME", help="the field that names each row's system")
    parser.add_argument(
        "--pair-field",
        metavar="NAME",
        help="the field with each output's prompt (default: pair by id, or else by position)",
    )
    _output(parser, "table", "jsonl", "csv", "latex")
    parser.add_argument(
        "--figure", type=Path, metavar="FILE", help="also draw the ranking, as .pdf, .png or .svg"
    )
    _precision(_model(parser))
    _input(parser)


def _fit(parser: Parser) -> None:
    _fitting(parser, "CORPUS", "documents")
    parser.add_argument("--language", metavar="CODE", help="such as de (default: detected)")
    parser.add_argument(
        "--model",
        choices=FITTABLE,
        help="the shipped model whose design to follow (default: the backbone decides)",
    )
    group = parser.add_argument_group("backbone")
    group.add_argument(
        "--backbone",
        metavar="NAME",
        help="a Hugging Face name or a folder (default: SmolLM2-135M, or a multilingual MiniLM)",
    )
    group.add_argument("--revision", help="of the backbone")
    group.add_argument("--pooling", choices=["mean", "eot"], default="mean", help="default: mean")
    _device(group.add_argument)
    _precision(group.add_argument, "float32")
    _input(parser)


def _fitting(parser: Parser, name: str, what: str) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar=name, help=_FILES)
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="the folder for the model"
    )
    parser.add_argument("--force", action="store_true", help="replace a model that is in DIR")
    parser.add_argument(
        "--group-field", metavar="NAME", help=f"{what} that share its value stay in one split"
    )


def _ood_fit(parser: Parser) -> None:
    _fitting(parser, "PROMPTS", "prompts")
    parser.add_argument(
        "--false-alarm-rate",
        type=float,
        default=FALSE_ALARM_RATE,
        metavar="RATE",
        help="the share of in-distribution prompts to flag (default: %(default)s)",
    )
    parser.add_argument(
        "--method",
        choices=METHODS,
        default=DEFAULT,
        metavar="NAME",
        help="%(choices)s (default: %(default)s)",
    )
    group = parser.add_argument_group("backbone")
    group.add_argument(
        "--backbone",
        required=True,
        metavar="NAME",
        help="your causal language model: a Hugging Face name or a folder. It is not trained",
    )
    group.add_argument("--revision", help="of the backbone")
    group.add_argument(
        "--template",
        default="{prompt}",
        metavar="TEXT",
        help="what the backbone is given, with {prompt} for each prompt (default: %(default)s)",
    )
    _device(group.add_argument)
    _precision(group.add_argument, "float32")
    _input(parser, prompts=True)


def _ood_score(parser: Parser) -> None:
    _rows(parser)
    _model(parser, required=True, help="from ood fit")
    _input(parser, prompts=True)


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


# A command has its flags, or commands of its own.
Commands = Mapping[str, tuple["Callable[[Parser], None] | Commands", str]]

_OOD: Commands = {
    "fit": (_ood_fit, "Fit a detector on a language model and a few hundred of its usual prompts."),
    "score": (_ood_score, "Give each prompt a score, and flag it if it is out of distribution."),
}
_COMMANDS: Commands = {
    "score": (_score, "Give each document a coherence from 0 to 1, its four parts, and its SPM."),
    "explain": (_explain, "Find sentences that are off topic, out of order, repeated or garbled."),
    "extract": (_extract, "Show the sentences that would be scored, each with its place."),
    "rank": (_rank, "Order systems by the coherence of their texts, with intervals and tests."),
    "compare": (_compare, "Compare two systems' texts, with a paired test."),
    "fit": (_fit, "Fit a model for your own domain or language, from a few hundred documents."),
    "ood": (_OOD, "Detect prompts that are unlike those that a language model is meant for."),
    "run": (_run, "Run the pipeline. Results go to results/ in the current directory."),
    "audit": (_audit, "Say which files of a run are stale, changed or missing."),
}


def parsed(words: Sequence[str]) -> tuple[str, argparse.Namespace]:
    """The subcommand's module, and its flags. With no subcommand, it prints help or an error."""
    about = "Measure how coherent a long text is, and how far a prompt is from a model's own."
    top = Parser(prog="bridgescore", description=about)
    top.add_argument("--version", action="version", version=f"bridgescore {__version__}")
    return _descended(top, _COMMANDS, words)


def _descended(
    parent: Parser, commands: Commands, words: Sequence[str]
) -> tuple[str, argparse.Namespace]:
    children = parent.add_subparsers(required=True, metavar="COMMAND")
    parsers = {
        # An abbreviation would stop working when a later release adds a flag.
        name: children.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        for name, (_, summary) in commands.items()
    }
    if not words or words[0] not in parsers:
        parent.parse_args(words or ["--help"])
        parent.error("the command comes first")
    name, *rest = words
    content, _ = commands[name]
    if isinstance(content, Mapping):
        inner, arguments = _descended(parsers[name], content, rest)
        return f"{name}_{inner}", arguments
    content(parsers[name])
    return name, parsers[name].parse_intermixed_args(rest)


def _output(parser: Parser, *formats: str) -> None:
    parser.add_argument(
        "--format", choices=formats, help=f"default: by the name of --output, or else {formats[0]}"
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="default: standard output"
    )
    parser.set_defaults(formats=formats)


def _model(
    parser: Parser,
    *,
    required: bool = False,
    help: str = "default, fast or e5, which are shipped and English; or a folder from fit or run",
) -> Callable[..., object]:
    group = parser.add_argument_group("model")
    group.add_argument("--model", type=Path, required=required, metavar="DIR", help=help)
    group.add_argument(
        "--backbone",
        type=Path,
        metavar="DIR",
        help="a copy of the model's backbone, where the Hugging Face hub is out of reach",
    )
    _device(group.add_argument)
    return group.add_argument


def _precision(add_argument: Callable[..., object], default: str | None = None) -> None:
    add_argument(
        "--precision",
        choices=["float32", "int8", "float16", "bfloat16"],
        default=default,
        help="of the backbone: int8 and bfloat16 are faster on a CPU that has them, float16 on a "
        f"GPU, and all move scores a little (default: {default or 'as the model was fitted'})",
    )


def _device(add_argument: Callable[..., object]) -> None:
    add_argument(
        "--device", choices=["auto", "cpu", "cuda"], default="auto", help="default: cuda if present"
    )


def _input(parser: Parser, *, prompts: bool = False) -> None:
    field, unit = ("text, prompt or question", "prompt") if prompts else ("text", "document")
    group = parser.add_argument_group("input")
    group.add_argument(
        "--text-field",
        metavar="NAME",
        help=f"the column or key with the text; a.b is b within a (default: {field})",
    )
    group.add_argument("--id-field", metavar="NAME", help="the one with the id (default: id)")
    group.add_argument(
        "--input-format",
        choices=NAMES,
        default="auto",
        help=f"default: by name or content; in lines, each line is a {unit}",
    )
    if prompts:
        parser.set_defaults(markdown=False)
    else:
        group.add_argument("--markdown", action="store_true", help="take every text as Markdown")
    group.add_argument(
        "--encoding", metavar="NAME", help="if not UTF-8, UTF-16, UTF-32 or Windows-1252"
    )


def _count(word: str) -> int:
    if not word.isdecimal() or not int(word):
        raise argparse.ArgumentTypeError(f"expected a number from 1, not {word!r}")
    return int(word)
