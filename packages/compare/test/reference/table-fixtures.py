"""Writes the synthetic Parquet, Excel and Stata files in ../table/fixtures that haven cannot.

Run from this folder, with pandas, pyarrow and openpyxl: python table-fixtures.py
"""
import datetime

import numpy as np
import pandas as pd

OUT = "../table/fixtures/"

visits = pd.DataFrame(
    {
        "id": [2**60 + 1, 2**60 + 2, 2**60 + 1, 2**60 + 3],
        "score": [1.5, None, -2.25, 4.0],
        "arm": pd.Categorical(["drug", "placebo", None, "drug"]),
        "done": [True, False, True, True],
        "day": [datetime.date(2024, 1, day) for day in (1, 2, 3, 4)],
        "tags": [["a"], [], ["b", "c"], None],
    }
)
for codec in ("zstd", "snappy"):
    visits.to_parquet(f"{OUT}visits-{codec}.parquet", compression=codec, row_group_size=3)
visits.drop(columns=["id", "tags"]).to_excel(f"{OUT}visits.xlsx", index=False)

widths = pd.DataFrame(
    {
        "tiny": np.array([-127, 0, 100], dtype="int8"),
        "small": np.array([-32767, 0, 32740], dtype="int16"),
        "single": np.array([0.5, np.nan, 99.9], dtype="float32"),
        "town": ["Köln", "Zürich", "Köln"],
    }
)
stamp = datetime.datetime(2024, 1, 1)
widths.to_stata(f"{OUT}widths-big-endian.dta", version=118, byteorder=">", write_index=False, time_stamp=stamp)
widths.to_stata(f"{OUT}widths-119.dta", version=119, convert_strl=["town"], write_index=False, time_stamp=stamp)
widths.to_stata(f"{OUT}widths-117.dta", version=117, write_index=False, time_stamp=stamp)

answers = pd.DataFrame({"answer": ["Don’t know", "NA", "yes"], "y": [1.0, 2.0, np.nan]})
answers["dose"] = pd.Categorical(["low", "high", "none"], categories=["none", "low", "high"], ordered=True)
answers.to_parquet(f"{OUT}answers.parquet", row_group_size=2)
# pandas writes Latin-1, where the byte of Windows' apostrophe is a control character.
answers.assign(answer=["Don\x92t know", "NA", "yes"]).to_stata(f"{OUT}answers.dta", write_index=False, time_stamp=stamp)
