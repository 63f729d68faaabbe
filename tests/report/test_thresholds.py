import numpy as np
import pandas as pd

from bridgescore.corpus.source import Text
from bridgescore.report.thresholds import Preview
from bridgescore.store import artifacts, records


def test_counts_and_samples_over_several_files_are_those_of_all_texts_at_once(tmp_path):
    values = np.append(np.random.default_rng(0).permutation(299) / 299, np.nan).reshape(3, 100)
    scores = {str(n): tmp_path / f"{n}.parquet" for n in range(3)}
    for path, own in zip(scores.values(), values, strict=True):
        frame = pd.DataFrame({"id": "<b>", "sentences": 2, "coherence": own})
        artifacts.write_table(path, frame, records.provenance("filter-scores") | {"signature": "s"})
    preview = Preview(scores, 0.4)
    table = preview.table().set_index("threshold")
    assert list(table.kept) == [(values >= float(least)).sum() for least in table.index]
    assert list(table.loc["0.4"][:3]) == [179, 120, 1]
    page = preview.page("t", lambda n: (Text(0, "", f"<i>{v * 299:.0f}") for v in values[int(n)]))
    below, above = page.split("<details open>")[1].split("</details>")[0].split("Kept")
    assert all(f"&lt;i&gt;{rank}<" in below for rank in (117, 118, 119))
    assert all(f"&lt;i&gt;{rank}<" in above for rank in (120, 121, 122))
    assert "<b>," not in page
