"""The subcommands, called within this process so that torch is imported once."""

import csv
import gzip
import io
import json
import textwrap
from pathlib import Path

import pandas as pd
import pytest

from bridgescore.cli.run import snakemake_arguments
from samples import DOC, FOREIGN, ROOT, STORY, speeches

DETAILS = ["fluency", "connection", "order", "novelty", "raw"]
TEXT = " ".join(STORY).replace("Mara", "Zoë – “Zo” –")


def write(name, content):
    Path(name).parent.mkdir(exist_ok=True)
    if isinstance(content, list):
        content = "".join(json.dumps(row) + "\n" for row in content)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def rows(output):
    return [json.loads(line) for line in output.out.splitlines()]


@pytest.mark.slow
def test_files_as_people_save_them_give_one_score(command):
    table = pd.DataFrame({"ID": ["a"], "TEXT": [TEXT]})
    files = {
        "clean.txt": TEXT,
        "bom.txt": TEXT.encode("utf-8-sig"),
        "wide.txt": TEXT.encode("utf-16"),
        "windows.txt": textwrap.fill(TEXT, 40).replace("\n", "\r\n").encode("cp1252"),
        "marked.md": f"# Title\n\n{TEXT.replace('storm', '*[storm](a.b)*')}\n\n    code. Too.\n",
        "rows.jsonl.gz": gzip.compress(f"\n{json.dumps({'text': TEXT})}\n\n".encode()),
        "array.json": json.dumps([{"text": TEXT}], indent=2),
        "titled.csv": "Export of May\n\n" + table.to_csv(sep=";", index=False) + ";\n",
        "tabs.tsv": table.to_csv(sep="\t", index=False).encode("utf-16"),
        "table.parquet": table.to_parquet(),
    }
    for name, content in files.items():
        write(f"in/{name}", content)
    results = rows(command("score in --format jsonl"))
    assert len(results) == len(files)
    assert {(row["sentences"], row["spm"], row["reason"]) for row in results} == {
        (8, results[0]["spm"], None)
    }
    assert [row["id"] for row in results[:2]] == ["in/array.json:1", "in/bom.txt"]


def test_rows_keep_their_order_and_ids_and_the_unscored_are_counted(command):
    texts = ["", " ", None, "Hi.", DOC]
    write("a.jsonl", [{"id": 9 - n, "text": text} for n, text in enumerate(texts)])
    Path("a.jsonl").write_text('{"id": "cut\n' + Path("a.jsonl").read_text())
    output = command("score a.jsonl --format jsonl")
    results = rows(output)
    assert list(results[0]) == [
        "id",
        "sentences",
        "spm",
        "coherence",
        "reason",
        "warnings",
        *DETAILS,
    ]
    assert [row["id"] for row in results] == ["a.jsonl:1", 9, 8, 7, 6, 5]
    assert all(f"a.jsonl, line {n}" in row["reason"] for n, row in enumerate(results[:5], 1))
    assert f"1 scored, with mean coherence {results[5]['coherence']:.3f}; 5 without" in output.err


def test_kept_columns_come_through_and_never_replace_a_result(command):
    day = pd.Timestamp("2020-01-02")
    frame = pd.DataFrame({"id": [1], "body": DOC, "spm": "mine", "day": day, "x": float("nan")})
    write("a.parquet", frame.to_parquet())
    (row,) = rows(command("score a.parquet --keep * --signature --format jsonl"))
    assert list(row.items())[-9:-5] == [
        ("body", DOC),
        ("input_spm", "mine"),
        ("day", "2020-01-02 00:00:00"),
        ("x", None),
    ]
    assert row["spm"] > 0
    assert "architecture:causal" in row["signature"]


def test_a_kept_field_named_like_a_part_keeps_its_name_and_value(command):
    write("a.jsonl", [{"text": DOC, "order": "first"}])
    (row,) = rows(command("score a.jsonl --keep order --format jsonl"))
    assert (row["order"], 0 < row["score_order"] < 1) == ("first", True)
    header, line = command("score a.jsonl --keep order --model e5").out.splitlines()
    cells = dict(zip(header.split(), line.split(), strict=False))
    assert (cells["order"], cells["score_order"], cells["coherence"]) == ("first", "-", "0.000")


def test_a_broken_first_row_does_not_cost_the_kept_columns(command):
    write("a.csv", f"text,who\nbroken\n{DOC},Ann\n")
    results = list(csv.DictReader(command("score a.csv --keep * --format csv").out.splitlines()))
    assert [row["who"] for row in results] == ["", "Ann"]


def test_csv_text_cannot_become_a_formula(command):
    cells = ["=1+1", "+a", "-a", "@a", "\t=a", " =a", "a\r=b", "a;=b", "-3"]
    write("a.jsonl", [{"id": "=id", "text": DOC, "=who": cell} for cell in cells])
    command("score a.jsonl --keep =who -o out.csv")
    written = Path("out.csv").read_bytes().decode()
    header, *results = csv.reader(io.StringIO(written, newline=""))
    assert header[6] == "'=who"
    assert {row[0] for row in results} == {"'=id"}
    assert [row[6] for row in results] == [f"'{cell}" for cell in cells[:6]] + cells[6:]
    assert '"a;=b"' in written
    assert pd.read_csv("out.csv").coherence.between(0, 1).all()


@pytest.mark.parametrize("name", ["score", "explain"])
def test_text_cannot_steer_the_terminal(command, name):
    write("a.jsonl", [{"id": "a\x1b[2J\nb", "text": DOC.replace("ten", "\x1b]0;x\x07")}])
    shown = command(f"{name} a.jsonl").out
    assert "a\\x1b[2J\\nb" in shown
    assert not {"\x1b", "\x07"}.intersection(shown)


def test_a_file_at_fault_is_named_and_the_others_are_scored(command):
    write("in/a.csv", "title,prose\nx,y\n")
    write("in/b.txt", DOC)
    output = command("score in --format jsonl", status=1)
    assert "among 'title', 'prose'. Name one with --text-field" in output.err
    assert [row["id"] for row in rows(output)] == ["in/b.txt"]


def test_the_rows_before_the_cut_in_a_compressed_file_are_scored(command):
    lines = "".join(json.dumps({"id": n, "text": DOC}) + "\n" for n in range(400))
    write("a.jsonl.gz", gzip.compress(lines.encode())[:-60])
    output = command("score a.jsonl.gz --format jsonl", status=1)
    assert "a.jsonl.gz: cannot be opened or is cut short" in output.err
    assert 300 < len(rows(output)) < 400


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("score a.csv gone.txt", "gone.txt: no such file"),
        ("score a.csv -o a.csv", "a.csv: is part of the input"),
        ("score . -o old.jsonl", "old.jsonl: is part of the input"),
        ("score a.csv -o b.parquet", "cannot write .parquet"),
        ("score a.csv -o b.xlsx --format csv", "cannot write .xlsx; the formats are table, "),
        ("score a.csv -o book.md --format csv", "book.md: holds text that is not an earlier"),
        ("explain book.md -o a.csv --format jsonl", "a.csv: holds text that is not an earlier"),
        ("score a.csv -o no/b.csv", "a folder that exists"),
        ("score a.csv --text-field prose -o old.jsonl", "no field 'prose' among 'id', 'text'"),
        ("score a.csv --encoding klingon", "--encoding names no known codec"),
        ("score a.csv --model gone", "gone: no such folder"),
        ("score - -", "only once"),
        ("compare a.csv a.csv", "needs 2 or more pairs"),
        ("fit a.csv -o model --language German", "--language is 'German', and must be a code"),
        ("fit a.csv -o a.csv/model", "a.csv: not a folder"),
        ("fit a.csv -o model", "found 1. A .txt file is one document, unless --input-format"),
        ("run papr", "no preset or target is named 'papr'; the presets are demo, default, general"),
    ],
)
def test_a_mistake_gets_its_cause_and_changes_no_file(command, line, message):
    before = {"a.csv": f"id,text\n1,{DOC}\n", "old.jsonl": "earlier results", "book.md": "My book."}
    for name, content in before.items():
        write(name, content)
    output = command(line, status=1)
    assert message in output.err
    assert output.out == ""
    assert {file.name: file.read_text() for file in Path().iterdir()} == before


@pytest.mark.parametrize("name", ["score", "explain", "extract"])
def test_an_earlier_output_is_replaced(command, name):
    write("a.txt", DOC)
    command(f"{name} a.txt -o out.txt")
    write("b.txt", DOC)
    command(f"{name} b.txt -o out.txt")
    assert "b.txt" in Path("out.txt").read_text()


def test_the_file_behind_standard_input_is_not_overwritten(command, monkeypatch):
    write("a.jsonl", [{"text": "Hi"}])
    with Path("a.jsonl").open() as file:
        monkeypatch.setattr("sys.stdin", file)
        assert "is part of the input" in command("score - -o a.jsonl", status=1).err
    assert json.loads(Path("a.jsonl").read_text()) == {"text": "Hi"}


def test_an_interrupted_run_leaves_the_old_output_and_names_the_partial_one(command, monkeypatch):
    def interrupted(*_):
        yield "first row"
        raise KeyboardInterrupt

    write("a.txt", DOC)
    write("old.csv", "id,spm\n")
    monkeypatch.setattr("bridgescore.cli.rows.written", interrupted)
    assert "partial results are in" in command("score a.txt -o old.csv", status=130).err
    assert [Path(n).read_text() for n in ("old.csv", "old.csv.partial")] == [
        "id,spm\n",
        "first row",
    ]


def test_csv_on_a_terminal_has_its_control_characters_spelled_out(command, monkeypatch):
    write("a.jsonl", [{"id": "\x1b[2J", "text": DOC}])
    assert "\x1b[2J" in command("score a.jsonl --format csv").out
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert '"\\x1b[2J"' in command("score a.jsonl --format csv").out


def test_explain_gives_offsets_in_a_markdown_file_in_each_format(command):
    source = "# Title\r\n\r\n" + " ".join([*STORY[:5], FOREIGN, *STORY[5:]])
    write("draft.md", source)
    (row,) = rows(command("explain draft.md --format jsonl"))
    worst = row["transitions"][0]
    assert worst["index"] in (5, 6)
    assert source[worst["start"] : worst["end"]] == worst["sentence"]
    assert sum(step["share"] for step in row["transitions"]) == pytest.approx(1, abs=1e-4)
    shown = command("explain draft.md --top 1").out
    assert f"1. line 3, characters {worst['start']}-{worst['end']}" in shown
    assert "2. line" not in shown
    command("explain draft.md draft.md -o page.html")
    page = Path("page.html").read_text()
    assert (page.count("<!doctype html>"), page.count("<article>")) == (1, 2)


@pytest.mark.slow
def test_compare_pairs_by_id_whatever_the_order(command):
    texts = [{"id": n, "sentences": sentences} for n, sentences in enumerate(speeches(6, 5))]
    write("a.jsonl", texts)
    write("b.jsonl", texts[:0:-1])
    (result,) = rows(command("compare a.jsonl b.jsonl --model fast --format json"))
    assert (result["pairs"], result["unpaired"], result["coherence"]["p_value"]) == (5, [1, 0], 1)
    assert "0.000 [0.000, 0.000]" in command("compare a.jsonl b.jsonl --model fast").out


@pytest.mark.slow
def test_fit_reports_its_accuracy_and_writes_a_model_that_score_loads(command):
    write("a.jsonl", [{"sentences": sentences} for sentences in speeches(30, 4)])
    report = command("fit a.jsonl -o mine").out
    assert "21 to fit, 6 to choose settings, 3 to test" in report
    accuracy = json.loads(Path("mine/model.json").read_text())["accuracy"][0]
    assert f"block_1   {accuracy['value']:5.1f} [" in report
    write("b.txt", DOC)
    (row,) = rows(command("score b.txt --model mine --signature --format jsonl"))
    assert report.endswith(f"signature: {row['signature']}\n")
    assert "add --force" in command("fit a.jsonl -o mine", status=1).err


def test_run_adds_a_users_configuration_to_the_preset():
    paper = str(ROOT / "workflow/presets/paper.yaml")
    assert snakemake_arguments(["paper", "tables"])[:2] == ["--configfile", paper]
    both = snakemake_arguments(["paper", "--configfile", "a.yaml", "--profile", "mine"])
    assert both[2:] == ["--configfile", paper, "a.yaml", "--profile", "mine"]
    assert snakemake_arguments(["tables", "-n"])[-2:] == ["tables", "-n"]
