import csv
import json

import numpy as np
import pytest
from scipy.stats import binomtest, fisher_exact

from kb import InputError
from kb.acquisition.ranker import calibration_error
from kb.evaluation import attach, judging
from kb.evaluation.statistics import fleiss_kappa, wilson_interval


def test_fleiss_kappa_of_a_table_worked_by_hand():
    # Agreement (1 + 1 + 1/3 + 1/3) / 4 = 2/3, and by chance 1/2.
    assert fleiss_kappa(np.array([[3, 0], [0, 3], [2, 1], [1, 2]])) == pytest.approx(1 / 3)
    assert fleiss_kappa(np.array([[1, 0], [0, 1]])) is None
    assert fleiss_kappa(np.array([[2, 0], [2, 0]])) is None


@pytest.mark.parametrize("hits", [0, 7, 20])
def test_wilson_interval_agrees_with_scipy(hits):
    expected = binomtest(hits, 20).proportion_ci(method="wilson")
    assert wilson_interval(hits / 20, 20)[1:] == pytest.approx(tuple(expected), abs=1e-6)


def test_calibration_error_adds_the_gaps_of_each_bin():
    error = calibration_error(np.array([0.95, 0.95, 0.2, 0.2]), np.array([1, 0, 0, 1], bool))
    assert error == pytest.approx((0.9 + 0.6) / 4)


def test_the_report_counts_no_answer_as_a_miss_and_splits_by_suffix():
    gold = {"柴犬": {"犬"}, "泡盛": {"酒"}, "琴": {"楽器"}, "虹": {"現象"}}
    found = {
        "柴犬": [("犬", 0.9)],
        "泡盛": [("水", 0.9), ("酒", 0.5)],
        "琴": [("楽器", 0.3)],
        "虹": [],
    }
    outcomes = {m: attach.Outcome.of(found, gold, m) for m in ("yamada", "nearest-hyponym")}
    rows = {(row["method"], row["subset"]): row for row in attach.report(outcomes, gold)}
    row = rows["yamada", "all"]
    assert (row["answered"], row["p_at_1"], row["mrr"], row["p_top15"]) == (3, 0.5, 0.625, 0.5)
    assert rows["yamada", "suffix"]["p_at_1"] == 1
    assert rows["yamada", "no suffix"]["terms"] == 3
    assert rows["nearest-hyponym", "all"]["p_at_1"] == 0.75  # any of its parents may be right


def fill(sheet, verdict):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    with sheet.open("w", encoding="cp932", newline="") as file:  # as Excel saves it
        csv.writer(file).writerows([header, *([*row[:3], verdict(*row[1:3])] for row in rows)])


@pytest.fixture
def sample(tmp_path):
    drawn = [judging.Drawn("ranker", "all", n, f"第{n}の犬", "犬") for n in range(10)]
    drawn += [
        judging.Drawn("yamada", "all", n, f"第{n}の犬", "犬" if n < 2 else "=本") for n in range(10)
    ]
    judging.write_sheets(drawn, {("第0の犬", "犬")}, 4, tmp_path / "sample", 0)
    return tmp_path / "sample"


def test_sheets_are_blind_shuffled_and_free_of_formulas(sample):
    first, second = ((sample / f"sheet-{n}.csv").read_text("utf-8-sig") for n in (1, 2))
    assert first != second
    assert sorted(first.splitlines()) == sorted(second.splitlines())
    assert len(first.splitlines()) == 1 + 18  # a pair that two methods gave is judged once
    assert "ranker" not in first
    assert ",=" not in first


def test_three_of_four_judges_must_agree(sample):
    for n in (1, 2):
        fill(sample / f"sheet-{n}.csv", lambda *_: "1")
    fill(sample / "sheet-3.csv", lambda _, above: "○" if above == "犬" else "×")
    fill(sample / "sheet-4.csv", lambda *_: "no")
    ranker, yamada = judging.judged(sample)
    assert (ranker["precision"], yamada["precision"]) == (1.0, 0.2)
    assert yamada["p_fisher"] == pytest.approx(fisher_exact([[10, 0], [2, 8]]).pvalue)
    assert (ranker["suffix"], ranker["beyond_patterns"], ranker["judges"]) == (1.0, 0.9, 4)
    assert ranker["kappa"] == pytest.approx(fleiss_kappa(np.array([[3, 1]] * 10 + [[2, 2]] * 8)))


@pytest.mark.parametrize(("verdict", "message"), [("", "line 2.*empty"), ("maybe", "Write 1 or 0")])
def test_an_unfinished_sheet_is_refused(sample, verdict, message):
    fill(sample / "sheet-1.csv", lambda *_: verdict)
    with pytest.raises(InputError, match=message):
        judging.judged(sample)


def test_the_commands_from_text_to_judged_sheets(base, run, tmp_path):
    dogs, drinks = ["柴犬", "プードル", "チワワ", "コーギー"], ["ビール", "ワイン", "焼酎", "泡盛"]
    lines = [f"{n}を飼う。{n}が吠える。" for n in dogs] + [
        f"{n}を飲む。{n}に酔う。" for n in drinks
    ]
    (tmp_path / "text.txt").write_text("\n".join(lines * 2), "utf-8")
    base.add_pairs([(n, "犬") for n in dogs[:3]] + [(n, "酒") for n in drinks[:3]])
    assert run("load", "corpus", tmp_path / "text.txt").code == 0
    # 柴犬 is in the taxonomy, and has to be hidden first.
    (tmp_path / "gold.tsv").write_text("hypernym\thyponym\n犬\t柴犬\n酒\t泡盛\n", "utf-8")
    plot = tmp_path / "curves.png"
    result = run("eval", "attach", tmp_path / "gold.tsv", "--format", "json", "--plot", plot)
    p_at_1 = {r["method"]: r["p_at_1"] for r in json.loads(result.out) if r["subset"] == "all"}
    assert (p_at_1["yamada-dds"], p_at_1["most-frequent"], p_at_1["compound-head"]) == (1, 0.5, 0.5)
    assert "1 gold terms are in the taxonomy" in result.err
    assert plot.read_bytes().startswith(b"\x89PNG")
    assert "(0.34–1.00)" in run("eval", "attach", tmp_path / "gold.tsv", "--format", "table").out

    folder = tmp_path / "sheets"
    assert run("eval", "sample", folder, "--judges", 1, "--method", "yamada-dds").code == 0
    assert run("eval", "sample", folder).code == 2  # filled-in sheets are never overwritten
    fill(folder / "sheet-1.csv", lambda *pair: int(pair == ("泡盛", "酒")))
    rows = json.loads(run("eval", "judged", folder, "--format", "json").out)
    assert [(row["top"], row["precision"]) for row in rows] == [("10000", 0.5), ("all", 0.5)]
