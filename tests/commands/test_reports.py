import json
import re
import shutil
import xml.etree.ElementTree as ET
from html.parser import HTMLParser
from types import SimpleNamespace

import pytest
from scipy import stats
from support import CLASSES, make_records, read_tsv, refused, result_of, run, write_csv


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.texts.append(data)


def test_the_report_gives_the_runs_figures(trained):
    texts = Page(trained.out / "report.html").texts
    result = result_of(trained.out)
    accuracies = [100 * fold["test"]["accuracy"] for fold in result["folds"]]
    low, high = stats.ttest_1samp(accuracies, 0).confidence_interval()
    assert f"{low:.1f} to {min(high, 100):.1f}" in texts
    assert (trained.out / "config.toml").read_text() in texts

    rows = [row for fold in trained.folds for row in read_tsv(fold / "predictions.tsv")]
    for truth in CLASSES:
        cells = texts[texts.index(f"true {truth}") + 1 :: 2][:3]
        assert cells == [
            str(sum((r["label"], r["predicted"]) == (truth, p) for r in rows)) for p in CLASSES
        ]


def test_users_text_stays_text_and_the_page_needs_nothing(tmp_path):
    names = dict(zip(CLASSES, ["<script>", "</svg><img src=x>", "a&amp;'b"], strict=True))
    records = [(name, bases, names[label]) for name, bases, label in make_records(90, seed=1)]
    data = write_csv(tmp_path / "<i>.csv", records)
    run(
        "hcnn-dist",
        "--data",
        data,
        "--model",
        "seq-cnn",
        "svm",
        "--folds",
        2,
        "--out",
        tmp_path / "run",
    )
    page = Page(tmp_path / "run/report.html")
    assert not page.tags & {"script", "img", "i", "link", "iframe"}
    assert not page.attributes & {"src", "href"}
    assert {"<i>", *names.values()} <= set(page.texts)
    assert "The models on the same folds, in %" in page.texts


def test_hcnn_report_writes_the_same_page_and_refuses_a_damaged_result(trained, tmp_path):
    out = shutil.copytree(trained.out, tmp_path / "run")
    (out / "report.html").unlink()
    assert run("hcnn", "report", out).stdout == trained.done.stdout
    assert (out / "report.html").read_bytes() == (trained.out / "report.html").read_bytes()
    result = out / "toy/hcnn/fold-1/result.json"
    result.write_text(result.read_text().replace('"best_epoch": ', '"best_epoch": 9'))
    assert f"{result}: is damaged" in refused("hcnn", "report", out)
    assert "no finished fold" in refused("hcnn", "report", tmp_path)


@pytest.fixture(scope="module")
def reproduced(tmp_path_factory):
    """Toy records under two of the paper's names."""
    data = tmp_path_factory.mktemp("data")
    write_csv(data / "splice.csv", make_records(120, seed=1))
    write_csv(data / "H3.csv", make_records(100, seed=2))
    (data / "README.md").write_text("not data")
    options = ["reproduce", "--data", data, "--out", data / "run", "--fold", 0, "--epochs", 1]
    run("hcnn-dist", *options, "--dataset", "h3", "--model", "hcnn", "--curve", "snake")
    return SimpleNamespace(out=data / "run", done=run("hcnn-dist", *options, ranks=3))


def test_reproduce_runs_what_is_missing_under_the_papers_protocol(reproduced):
    assert "1 of 16 folds are already finished" in reproduced.done.stderr
    results = json.loads((reproduced.out / "summary.json").read_text())["results"]
    assert len(results) == 16
    for result in results:
        single_bases = result["dataset"] == "splice" and result["model"] != "seq-cnn"
        assert result["settings"]["k"] == (1 if single_bases else 4)
        assert (result["split"], result["settings"]["recipe"]) == ("random", "paper")
    curves = {
        result["settings"]["curve"] for result in results if result["model"].startswith("hcnn")
    }
    assert curves == {"hilbert", "reshape", "snake", "diag-snake"}
    again = run(
        "hcnn-dist",
        "reproduce",
        "--config",
        reproduced.out / "config.toml",
        "--out",
        reproduced.out,
        "--fold",
        0,
    )
    assert "16 of 16 folds" in again.stderr


def test_reproduce_sets_our_figures_beside_the_papers(reproduced):
    tables = (reproduced.out / "tables.txt").read_text()
    assert tables == reproduced.done.stdout
    assert re.findall(r"^(?:Table|Figure) \d", tables, re.MULTILINE) == [
        "Table 3",
        "Table 4",
        "Table 5",
        "Table 6",
        "Figure 4",
    ]
    results = json.loads((reproduced.out / "summary.json").read_text())["results"]
    (ours,) = (
        r["mean"]["accuracy"] for r in results if (r["dataset"], r["model"]) == ("H3", "hcnn")
    )
    assert re.search(
        rf"^H3\* .*\(86\.47\).* {100 * ours:.2f} \[1\] \(87\.34\)$", tables, re.MULTILINE
    )
    assert run("hcnn-preprocess", "curves").stdout in tables
    assert len(ET.parse(reproduced.out / "figure4.svg").findall("{*}g/{*}circle")) == 10
