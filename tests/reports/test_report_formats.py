import csv
import html
import io
import json
import os
import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edbench.publish.files import FOLDER, data_file
from edbench_reports.html.charts import pareto_front
from edbench_reports.report import Report
from edbench_reports.views.profiles import Budget
from folders import edbench
from runs import profiled, saved

HOSTILE = "=<script>document.title='owned'</script>|_%$x$&#[\\input{/x}]~^é漢"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return saved(
        tmp_path_factory.mktemp("run") / "run.json",
        profiled("ref10", 50_000, 100_000),
        profiled("donna", 90_000, 40_000),
        profiled("leaky", 9_000, 10_000, leak="leaks"),
        profiled("unchecked", 9_000, 20_000, leak="not_run"),
        profiled(HOSTILE, 12_000, 300_000, flags=HOSTILE),
    )


@pytest.mark.parametrize(
    ("budget", "answer"),
    [
        (Budget(), "at sign: donna."),
        (Budget(flash=65_536), "at sign: ref10."),
        (Budget(stack=1999), "No implementation is known to be safe"),
        (Budget(flash=10**6, verify_only=True), "No implementation is known to be safe"),
    ],
)
def test_the_fastest_that_fits_is_never_leaky_or_unchecked(run, budget, answer):
    assert answer in Report([run], budget=budget).parts["overview"].tables[0].notes[0]


def test_limits_on_the_command_line_choose_the_overview(run):
    done = edbench("report", run, "--max-flash", "64 KB", "--safe", "--format", "csv")
    assert [row["impl"] for row in csv.DictReader(io.StringIO(done.stdout))] == [
        "ref10",
        f"'{HOSTILE}",
    ]
    assert "is not a size" in edbench("report", run, "--max-flash", "big").stderr


def test_our_ratios_stand_beside_the_papers(run):
    (record,) = Report([run]).document("papers").records
    assert [record[key] for key in ("impl", "published", "measured", "differs")] == [
        "donna",
        2.188,
        2.5,
        0,
    ]


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9))))
def test_the_front_is_exactly_the_unbeaten_points(points):
    unbeaten = {
        p for p in points if not any(q != p and q[0] <= p[0] and q[1] <= p[1] for q in points)
    }
    assert pareto_front(points) == sorted(unbeaten)


@pytest.mark.extended
def test_latex_compiles_whatever_the_names(run, tmp_path):
    (tmp_path / "report.tex").write_text(Report([run]).render("latex"))
    assert r"\toprule" in (tmp_path / "report.tex").read_text()
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "report.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]


@pytest.mark.extended
@pytest.mark.parametrize("packages", ["", r"\usepackage{amssymb,booktabs}"], ids=["plain", "rich"])
def test_a_fragment_compiles_inside_an_article(run, tmp_path, packages):
    for name, view in (("one", ["--view=comparison"]), ("all", [])):
        edbench("report", run, *view, "--fragment", "--output", tmp_path / f"{name}.tex")
    assert "% Machine: a CPU" in (tmp_path / "all.tex").read_text()
    (tmp_path / "paper.tex").write_text(
        rf"\documentclass{{article}}{packages}\begin{{document}}"
        r"\begin{table}\caption{Timings}\input{one}\end{table}\input{all}\end{document}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]


@pytest.mark.extended
def test_the_papers_four_architectures_fit_an_articles_page(tmp_path):
    options = ("--view=comparison", "--arch=x86_64,x86,aarch64,armv7l", "--fragment")
    edbench("report", data_file(FOLDER, "bench"), *options, "--output", tmp_path / "table.tex")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\begin{document}"
        r"\begin{table}\caption{Timings}\input{table}\end{table}\end{document}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert "Overfull" not in log and "too large" not in log


def test_the_page_leads_with_the_comparison_and_explains_its_words(run):
    page = Report([run]).render("html")
    assert page.index('id="comparison"') < page.index('id="machine-1"') < page.index("licence<")
    assert "<dt>rules: rfc8032</dt> <dd>Needs S below L, uses the cofactored equation" in page
    assert "not timed" not in page.partition('id="section-1"')[0]


def test_the_page_has_no_half_row_for_an_implementation_with_a_whole_one(tmp_path):
    small, lone = (profiled(name, 777, 1, flags="-Oz") for name in ("donna", "lone"))
    for each in (small, lone):
        each.series, each.leaks = [], []
    path = saved(tmp_path / "run.json", profiled("donna", 9000, 1000), small, lone)
    overview = Report([path]).render("html", "overview")
    assert re.findall(r'data-name="(.*?)"', overview) == ["donna -Os", "lone"]
    assert "Only sized, so just in the size tables: donna -Oz." in overview


# Runs in a frame as narrow as a phone, which headless Chromium's own window cannot be.
PROBE = """<iframe src="report.html" width="360" onload="
const page = this.contentDocument, form = page.forms[0];
const answer = () => page.querySelector('.answer').textContent;
const seen = {title: page.title, first: answer(), width: page.documentElement.scrollWidth,
              charts: [...page.images].filter(image => image.naturalWidth).length};
const table = page.querySelector('.machine table');
const flash = [...table.tHead.rows[0].cells].find(cell => cell.textContent == 'flash');
const column = () => [...table.tBodies[0].rows].map(row => row.cells[flash.cellIndex].textContent);
seen.sorted = [0, 1].map(() => (flash.firstChild.click(), column()));
const sign = page.querySelectorAll('#comparison th button')[1];
sign.click(), sign.click();
seen.dearest = [...page.querySelector('#comparison tbody tr').cells].map(cell => cell.textContent);
form.elements.flash.value = 64;
form.elements.safe.checked = true;
form.dispatchEvent(new Event('input'));
seen.second = answer();
const shown = page.querySelectorAll('.machine tbody tr:not([hidden])');
seen.rows = [...shown].map(row => row.cells[0].textContent);
document.body.textContent = JSON.stringify(seen)"></iframe>"""


@pytest.mark.extended
def test_the_page_works_offline_in_a_narrow_browser(run, tmp_path):
    page = Report([run]).render("html")
    assert not re.search(r'(src|href)="(?!#|data:)', page)
    (tmp_path / "report.html").write_text(page)
    (tmp_path / "probe.html").write_text(PROBE)
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync allow-file-access-from-files dump-dom"
    flags += " no-sandbox" * (os.geteuid() == 0)
    command = ["chromium", *(f"--{flag}" for flag in flags.split())]
    command += [f"--user-data-dir={tmp_path / 'profile'}", (tmp_path / "probe.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    seen = json.loads(html.unescape(re.search(r"<body>(.*)</body>", dom, re.S)[1]))
    assert seen["width"] <= 360
    assert (seen["title"], seen["charts"]) == ("Ed25519: size, speed and security", 2)
    assert (seen["first"][-6:], seen["second"][-6:]) == ("donna.", "ref10.")
    flash = ["9,000", "9,000", "12,000", "50,000", "90,000"]
    assert seen["sorted"] == [flash, flash[::-1]]
    assert seen["dearest"][:2] == ["x86_64", HOSTILE]
    assert seen["rows"] == ["ref10", HOSTILE]
