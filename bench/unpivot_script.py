"""The reporting packs' layout as a pandas script: `python -m bench.unpivot_script FILE... -o OUTPUT`.

It finds the header by its label, checks the totals, and unpivots. It uses calamine, and every core.
"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np
import pandas as pd

RESULTS = ["Gross profit", "EBITDA"]


def check_totals(figures: Any, labels: Any, sections: Any, is_item: Any) -> None:
    items = figures[is_item]
    by_section = items.groupby(sections[is_item], sort=False).sum()
    months = figures.drop(columns="YTD", level=0)
    if not (
        np.allclose(figures[labels.str.startswith("Total ")], by_section)
        and np.allclose(figures[labels.isin(RESULTS)], by_section.cumsum()[1:])
        and np.allclose(figures["YTD"], months.T.groupby(level=1).sum().T)
    ):
        raise SystemExit("A total does not add up.")


def tidy_sheet(name: str, cells: Any) -> Any:
    first = cells[0]
    top, end = (first == "Account").idxmax(), (first == "Notes").idxmax()
    body = cells.iloc[top + 2 : end].dropna(how="all")
    is_heading = body[1].isna()
    sections = body[0].where(is_heading).ffill()[~is_heading]
    labels = body[0][~is_heading]
    figures = body[~is_heading].iloc[:, 1:].astype(float)
    figures.columns = pd.MultiIndex.from_arrays(
        [cells.iloc[top, 1:].ffill(), cells.iloc[top + 1, 1:]], names=["period", "scenario"]
    )
    is_item = ~(labels.str.startswith("Total ") | labels.isin(RESULTS))
    check_totals(figures, labels, sections, is_item)

    items = figures[is_item].drop(columns="YTD", level=0)
    items.index = pd.MultiIndex.from_arrays([sections[is_item], labels[is_item]], names=["section", "Account"])
    rows = items.stack(["period", "scenario"]).dropna().rename("amount").reset_index()
    rows.insert(0, "currency", cells[1][first == "Currency:"].iloc[0])
    return rows.assign(period=pd.to_datetime(rows["period"]), _sheet=name)


def tidy_pack(file: str) -> Any:
    with pd.ExcelFile(file, engine="calamine") as book:
        names = [name for name in book.sheet_names if name.startswith("CC")]
        return pd.concat([tidy_sheet(name, book.parse(name, header=None)) for name in names])


if __name__ == "__main__":
    *files, _, output = sys.argv[1:]
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as processes:
        pd.concat(processes.map(tidy_pack, files)).to_parquet(output, compression="zstd", index=False)
