import bz2
import gzip
import io
import json
import lzma
import re
import tarfile
import zipfile

import pandas as pd
import pyarrow as pa
import pytest

from bridgescore.corpus.readers import read
from bridgescore.corpus.source import ReadOptions
from bridgescore.errors import InputError

ROWS = [("a", "The café opened; it’s small, and old."), ("b", 'He said "go".\nThey went.')]
CSV = 'id,text\na,"The café opened; it’s small, and old."\nb,"He said ""go"".\nThey went."\n'
RECORDS = [{"id": name, "text": text} for name, text in ROWS]
JSONL = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def pairs(documents):
    return [(text.id, text.text.replace("\r\n", "\n")) for text in documents]


def archive(kind, files):
    buffer = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(buffer, "w") as zipped:
            for name, text in files.items():
                zipped.writestr(name, text)
    else:
        with tarfile.open(fileobj=buffer, mode="w:gz") as tar:
            for name, text in files.items():
                info = tarfile.TarInfo(name)
                info.size = len(text.encode())
                tar.addfile(info, io.BytesIO(text.encode()))
    return buffer.getvalue()


FORMS = {
    "plain.csv": CSV,
    "plain.jsonl": JSONL,
    "array.json": json.dumps(RECORDS, indent=2),
    "lines.json": JSONL,
    "array.jsonl": json.dumps(RECORDS),
    "plain.parquet": pd.DataFrame(RECORDS).to_parquet(),
    "a.jsonl.gz": gzip.compress(JSONL.encode()),
    "a.csv.bz2": bz2.compress(CSV.encode()),
    "A.CSV.XZ": lzma.compress(CSV.encode()),
    "a.jsonl.zst": pa.compress(JSONL.encode(), "zstd", asbytes=True),
    "a.zip": archive("zip", {"x/a.csv": CSV, "__MACOSX/._a.csv": "\0"}),
    "a.tgz": archive("tar", {"./a.jsonl": JSONL, "LICENSE": "Free."}),
    "bom.csv": CSV.encode("utf-8-sig"),
    "utf16.jsonl": JSONL.encode("utf-16"),
    "utf16be.csv": CSV.encode("utf-16-be"),
    "windows.csv": CSV.replace("\n", "\r\n").encode("cp1252"),
    "blank.jsonl": "\n" + JSONL.replace("}\n", "}\r\n \n"),
    "blank.csv": CSV.replace("\nb", "\n,\n\nb"),
    "semicolon.csv": pd.DataFrame(RECORDS).to_csv(sep=";", index=False),
    "tab.tsv": pd.DataFrame(RECORDS).to_csv(sep="\t"),
    "title.csv": "Text\nExported, May\n\n" + CSV,
    "case.csv": CSV.replace("id,text", " ID , Text "),
    "utf32.csv": CSV.encode("utf-32"),
    "mac.jsonl": JSONL.replace("}\n", "}\r"),
    "sep.csv": "sep=;\n" + pd.DataFrame(RECORDS).to_csv(sep=";", index=False),
    "joined.csv": CSV.replace("\nb", "\n\ufeffid,text\nb"),
    "wrapped.json": json.dumps({"version": 1, "data": RECORDS}, indent=1),
    "spread.json": "".join(json.dumps(record, indent=1) + "\n" for record in RECORDS),
    "unpacked.jsonl.gz": JSONL,
    "nameless-lines": JSONL.encode("utf-16"),
    "nameless-table": gzip.compress(("Export\n\n" + CSV).encode()),
    "nameless-parquet": pd.DataFrame(RECORDS).to_parquet(),
    "b.parquet.gz": gzip.compress(pd.DataFrame(RECORDS).to_parquet()),
    "typed.json": json.dumps(RECORDS, indent=1).replace("}\n]", "},\n\n]"),
    "typed-line.json": json.dumps(RECORDS).replace("}]", "},]"),
    "nan.json": json.dumps([record | {"grade": float("nan"), "hash": 2**70} for record in RECORDS]),
    "utf16le.jsonl": JSONL.encode("utf-16-le"),
    "content.jsonl": JSONL.replace('"text"', '"Content"'),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_a_corpus_gives_the_same_texts(texts, name):
    assert pairs(texts(name, FORMS[name])) == ROWS


def test_a_folder_is_read_in_name_order_and_says_what_it_passed_over(tmp_path, caplog):
    (tmp_path / "b").mkdir()
    (tmp_path / "b/one.txt.gz").write_bytes(gzip.compress(b"Second."))
    for name, text in {"a.txt": "First.", "c.txt": "", ".hidden.txt": "x", "d.png": "x"}.items():
        (tmp_path / name).write_text(text)
    documents = pairs(read(tmp_path, ReadOptions()))
    assert documents == [("a.txt", "First."), ("b/one.txt", "Second."), ("c.txt", "")]
    assert "d.png: passed over" in caplog.text
    assert pairs(read(tmp_path, ReadOptions(member="b/*"))) == documents[1:2]


def test_named_fields_given_sentences_and_missing_texts(texts):
    rows = [
        {"n": 0, "by": "x", "parts": ["One\nline", " ", "Two"]},
        {"n": 1, "by": 2, "parts": None},
    ]
    first, second = texts(
        "a.json", json.dumps(rows), text_field="parts", id_field="n", group_field="by"
    )
    assert (first.id, first.group, first.text, first.form) == (0, "x", "One line\nTwo", "sentences")
    assert (second.id, second.group, second.text) == (1, "2", "")


def test_line_n_is_row_n_and_ends_only_at_a_line_end(texts):
    assert pairs(texts("a.txt", "One\u2028still.\n\nTwo.", format="lines")) == [
        ("a.txt:1", "One\u2028still."),
        ("a.txt:2", ""),
        ("a.txt:3", "Two."),
    ]


def test_long_cells_unquoted_tabs_and_named_encodings(texts):
    assert texts("a.csv", "text\n" + "word " * 100_000)[0].text == "word " * 100_000
    assert texts("a.tsv", 'id\ttext\n1\t"Go," he said.\n')[0].text == '"Go," he said.'
    assert (
        texts("a.txt", "Мост открыт.".encode("cp1251"), encoding="cp1251")[0].text == "Мост открыт."
    )


def test_a_file_of_one_column_has_no_separator(texts):
    assert pairs(texts("a.csv", 'Text\nOne, story, two.\n"Three\nfour."\n')) == [
        ("a.csv:1", "One, story, two."),
        ("a.csv:2", "Three\nfour."),
    ]


def test_stray_quotes_do_not_join_the_rows_of_a_tsv(texts):
    documents = texts("a.tsv", 'id\ttext\n1\t"Go, he said.\n2\tNo.\n3\tA pipe of 5"\n')
    assert [text.text for text in documents] == ['"Go, he said.', "No.", 'A pipe of 5"']


def test_a_file_without_a_header_is_read_by_its_prose_or_by_number(texts, caplog):
    long = "Wien; so heißt's. " * 9
    content = "Inland;'{}'\nSport;Kurz, gut.\n".format(long.replace("'", "''"))
    assert [text.text for text in texts("a.csv", content)] == [long, "Kurz, gut."]
    assert "column 2 is taken as the text" in caplog.text
    assert pairs(texts("b.csv", "a,One.\nb,Two.\n", text_field="2", id_field="1")) == [
        ("a", "One."),
        ("b", "Two."),
    ]


def test_windows_1252_is_known_by_a_late_line(texts):
    content = "Plain.\n" * 5000 + "“Größe” – €5.\n"
    assert texts("a.txt", content.encode("cp1252"))[0].text == content


def test_a_json_array_on_one_line_is_read_across_blocks(texts):
    records = [{"id": n, "text": "é\\" * (n % 700), "more": [1.5e3, None]} for n in range(3000)]
    documents = texts("a.json", json.dumps(records))
    assert [(text.id, text.text) for text in documents] == [(r["id"], r["text"]) for r in records]


def test_kept_fields_come_by_any_case_and_a_mistyped_one_is_refused(texts):
    content = '{"text": "a"}\n{"text": "b", "Model": 3}\n'
    assert [t.kept for t in texts("a.jsonl", content, keep=["model"])] == [
        {"model": None},
        {"model": 3},
    ]
    with pytest.raises(InputError, match="line 1: no field 'modle' among 'text'"):
        texts("a.jsonl", content, keep=["modle"])


A, B = (json.dumps(record) for record in RECORDS)
# A file with a broken row between the two good ones.
BROKEN_ROWS = {
    "json.jsonl": (f'{A}\n{{"text": "cut\n{B}', r"line 2, column 10: not valid JSON"),
    "number.jsonl": (f'{A}\n\n{{"text": 4}}\n{B}', r"line 3: field 'text' must be text"),
    "lacking.jsonl": (f'{A}\n{{"prose": "a"}}\n{B}', r"line 2: no clear text field among 'prose'"),
    "deep.jsonl": (f"{A}\n{'[' * 100_000}\n{B}", r"line 2: not usable JSON"),
    "byte.jsonl": (f'{A}\n{{"text": "\x81"}}\n{B}'.encode("latin-1"), r"line 2: byte 0x81"),
    "scalar.json": (f"[{A},\n4,{B}]", r"line 2, record 2: expected a text"),
    "comma.csv": (CSV.replace("\nb", "\nc,One, two.\nb"), r"line 3: 3 cells, .* line 1 has 2"),
    "short.csv": (CSV.replace("\nb", "\nc\nb"), r"line 3: 1 cells"),
    "quote.csv": (
        CSV.replace("\nb", '\nc,"One" two.\nb'),
        r'line 3: a quote mark \("\) is not closed',
    ),
    "nul.csv": (CSV.replace("\nb", "\nc,O\0ne.\nb"), r"line 3: a NUL byte"),
    "long.jsonl": (f'{A}\n{{"text": "{"a" * 3_000_000}"}}\n{B}', r"line 2: too long"),
    "long.csv": (CSV.replace("\nb", f"\nc,{'a' * 3_000_000}\nb"), r"line 3: too long"),
}


@pytest.mark.parametrize("name", BROKEN_ROWS)
def test_a_broken_row_is_named_and_the_rest_are_read(texts, name):
    content, message = BROKEN_ROWS[name]
    first, broken, last = texts(name, content, max_characters=100_000)
    assert pairs([first, last]) == ROWS
    assert re.search(f"{name}, {message}", broken.problem)


@pytest.mark.parametrize("first", ['{"text": "cut', "Export of May", '{"prose": "a"}'])
def test_a_broken_first_line_does_not_cost_the_file(texts, first):
    broken, *rest = texts("a.jsonl", f"{first}\n{JSONL}")
    assert "a.jsonl, line 1" in broken.problem
    assert pairs(rest) == ROWS


def test_a_code_fence_around_an_array_costs_no_record(texts):
    documents = texts("a.json", f"```json\n{json.dumps(RECORDS, indent=1)}\n```\n")
    assert pairs(documents) == ROWS
    assert documents[0].place.endswith("line 3, record 1")


def test_a_file_with_no_telling_name_is_a_table_only_if_it_has_a_header(texts):
    for prose in ("Story\n\nOne day.", "Well, then\nOne day.", "One.\n\n| id | text |\n"):
        assert [text.text for text in texts("piped", prose)] == [prose]
    assert [text.text for text in texts("piped", "text\nOne.\nTwo.\n")] == ["One.", "Two."]
    with pytest.raises(InputError, match="among 'title', 'prose'"):
        texts("piped", "title,prose\na,One.\n")


def test_a_list_on_each_line_is_a_document_and_a_lone_list_is_many(texts):
    assert [text.text for text in texts("a.jsonl", '["a", "b"]\n["c"]\n')] == ["a\nb", "c"]
    assert [text.text for text in texts("a.json", '["a", "b"]\n')] == ["a", "b"]


# A file that cannot be read past its first row.
ENDED = {
    "array.json": (
        f'[{A},\n{{"id": "x, "text": "y"}},\n{B}]',
        r"line 2, record 2: .*not valid JSON",
    ),
    "cut.json": (f"[{A},\n{B[:-9]}", r"line 2, record 2: .*not valid JSON"),
    "open.json": (f"[{A}", r"line 1, record 2: .*not valid JSON"),
    "after.json": (f"[{A}]\n{B}", r"line 2, record 2: .*outside the array"),
    "deep.json": (f"[{A},\n{'[' * 100_000}", r"line 2, record 2: .*nested more than 200 deep"),
    "byte.json": (
        f'[{A},\n{{"text": "\udc81"}},{B}]'.encode(errors="surrogateescape"),
        r"line 2, record 2: .*byte 0x81",
    ),
    "long.json": (f'[{A},\n{{"id": "{"a" * 3_000_000}"}},{B}]', r"line 2, record 2: .*too long"),
    "tall.csv": (CSV.replace("\nb", '\nc,"' + "Say a.\n" * 200_000), r"line 3: .*too long"),
}


@pytest.mark.parametrize("name", ENDED)
def test_a_fault_that_ends_a_file_is_named_after_the_rows_before_it(tmp_path, name):
    content, message = ENDED[name]
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    stream = read(tmp_path / name, ReadOptions(max_characters=100_000))
    assert pairs([next(stream)]) == ROWS[:1]
    with pytest.raises(InputError, match=f"{name}, {message}"):
        next(stream)


def test_an_open_quote_names_the_lines_that_it_swallowed(texts):
    first, broken, last = texts("a.csv", 'id,text\na,One.\nb,"Two.\nc,Three.\nd,"Four."\ne,Five.\n')
    assert (first.id, last.id) == ("a", "e")
    assert broken.problem.endswith("lines 3 to 5 are not read")


@pytest.mark.parametrize("line", ["crème\n", "A budget of €1500 (−72°)\n", "“Oui.”\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_few_letters_beyond_ascii_are_read_as_they_were_written(texts, line, encoding):
    content = line.replace("−", "-" if encoding == "cp1252" else "−") + "It was a fine day. " * 9
    assert texts("a.txt", content.encode(encoding))[0].text == content


def test_prose_in_one_column_without_a_header_is_not_split_at_its_commas(texts):
    rows = ["One, two, three.", "Four.", "Five, six."]
    assert [text.text for text in texts("a.csv", "\n".join(rows), text_field="1")] == rows


def test_a_link_in_an_archive_is_not_followed(texts):
    buffer = io.BytesIO(gzip.decompress(archive("tar", {"a.txt": "One."})))
    with tarfile.open(fileobj=buffer, mode="a") as tar:
        link = tarfile.TarInfo("b.txt")
        link.type, link.linkname = tarfile.SYMTYPE, "a.txt"
        tar.addfile(link)
    assert pairs(texts("a.tar", buffer.getvalue())) == [("a.txt", "One.")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Café\n".encode() + b"caf\xe9", r", line 2: byte 0xe9 is not valid utf-8"),
        ("Мост открыт.".encode("cp1251"), r", line 1: .*give its `encoding`"),
        ("雨が降った。".encode("shift_jis"), r", line 1: .*give its `encoding`"),
        (b"ab\ncd\0ef", r", line 2: a NUL byte"),
        (b"a\n" * 501, r": too long: the limit is 1,000 characters"),
    ],
)
def test_a_text_file_that_cannot_be_read_has_a_problem(texts, content, message):
    assert re.search(f"a.txt{message}", texts("a.txt", content, max_characters=1000)[0].problem)


BROKEN = {
    "field.jsonl": ('{"title": "a", "prose": "b"}', r"line 1: no clear text .*'title', 'prose'"),
    "two.csv": ("body,story\na,b\n", r"line 2: no clear text .*'body', 'story'"),
    "column.csv": ("title;prose\na;b\n", r"line 1: no clear text .*'title', 'prose'"),
    "genre.csv": ("kind,prose\nstory,It was. So.\n", r"line 1: no clear text .*'kind', 'prose'"),
    "within.csv": ('n,prose\n1,"A\nStory\nb"\n', r"line 1: no clear text .*'n', 'prose'"),
    "twice.csv": ("text,Text\na,b\n", r"line 1: two columns are named 'text'"),
    "cut.jsonl.gz": (gzip.compress(JSONL.encode())[:-20], r"cannot be opened or is cut short"),
    "cut.jsonl.zst": (FORMS["a.jsonl.zst"][:-20], r"cannot be opened or is cut short"),
    "cut.zip": (FORMS["a.zip"][:-20], r"cannot be opened or is cut short"),
    "cut.parquet": (FORMS["plain.parquet"][:-20], r"not a whole parquet file"),
    "empty.jsonl": ("", r"no texts found"),
    "header.csv": ("id,text\n", r"no texts found"),
    "sheet.xlsx": (FORMS["a.zip"], r"this is an Excel, .*Save it as"),
    "letter.txt": ("{\\rtf1 One.}", r"this is an RTF file"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_is_named_with_the_place_and_the_cause(texts, name):
    content, message = BROKEN[name]
    with pytest.raises(InputError, match=f"{name}[,:] {message}"):
        texts(name, content)


ARTICLE = {
    "id": "Millford",
    "abstract": "Millford is a town. \n",
    "text": "It is flat.\nIt grew.\nIt has a school.\n",
    "annotations": [
        {"begin": 0, "length": 12, "sectionHeading": "Geography"},
        {"begin": 12, "length": 9, "sectionHeading": "History"},
        {"begin": 21, "length": 17, "sectionHeading": "Schools"},
    ],
}


@pytest.mark.parametrize("blank", [" ", "\xa0"])
def test_wikisection_lines_lose_their_section_markers(texts, blank):
    line = f"[{blank}ABSTRACT{blank}] Millford is a town. [ HISTORY ] It grew [ sic ].\n"
    assert pairs(texts("w.txt", line, format="wikisection")) == [
        ("w.txt:1", "Millford is a town. It grew [ sic ].")
    ]


def test_wikisection_json_has_its_abstract_once(texts):
    repeating = ARTICLE | {"text": ARTICLE["abstract"] + ARTICLE["text"]}
    for text in texts("w.json", json.dumps([ARTICLE, repeating]), format="wikisection"):
        assert (
            " ".join(text.text.split())
            == "Millford is a town. It is flat. It grew. It has a school."
        )


def test_a_wikisection_article_may_lack_its_body(texts):
    content = json.dumps([ARTICLE | {"text": None}])
    assert texts("w.json", content, format="wikisection")[0].text == "Millford is a town."


def test_wikisection_sections_come_in_the_order_named_from_an_archive(texts):
    lacking = ARTICLE | {"annotations": ARTICLE["annotations"][:1]}
    content = archive("tar", {"train.json": json.dumps([lacking, ARTICLE]), "test.json": "[]"})
    options = {"format": "wikisection", "sections": ["History", "Geography"]}
    assert pairs(texts("w.tar.gz", content, member="train.json", **options)) == [
        ("Millford", "Millford is a town.\n\nIt grew.\n\nIt is flat.")
    ]
    with pytest.raises(InputError, match=r"no file that matches 'dev\.json'"):
        texts("w.tar.gz", content, member="dev.json", **options)
    with pytest.raises(InputError, match=r"record 1: not a WikiSection record .*'abstract'"):
        texts("w.json", json.dumps(RECORDS), **options)
