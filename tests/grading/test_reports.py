import csv
import gc
import re
import weakref
import zipfile
from dataclasses import replace

import pytest

from svmref.cards.loading import load_deck
from svmref.cards.rendering import front_html
from svmref.checking.feedback import as_html
from svmref.checking.outcome import Exhibit, Outcome, State
from svmref.grading.lms.importing import import_submissions
from svmref.grading.lms.roster import read_roster
from svmref.grading.reports.publishing import publish
from svmref.grading.reports.typesetting import typeset
from svmref.grading.results import Mark, Result, Status
from tests.grading.downloads import MOODLE_HEADER, moodle_row, write_zip

TASK = "04-duality"
SCRIPT = "</pre><script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\">"


def mark(name, score, mistake=None, shown=r"\frac{1}{2} \lVert w \rVert^2 < 1", **fields):
    state = {0: State.WRONG, 2: State.RIGHT}.get(score, State.PARTLY_RIGHT)
    exhibits = (Exhibit("read as", shown, maths=True),)
    outcome = Outcome(task=name, state=state, points=2, share=score / 2, exhibits=exhibits)
    made = Mark(name, TASK, "task", name.title(), 2, score, state.value, feedback=as_html(outcome))
    return replace(made, mistake=mistake, advice=f"Advice on `{mistake}`.", **fields)


def result(student, *marks, status=Status.GRADED, **fields):
    return Result(student, status, marks or (mark("weights", 2), mark("dual", 2)), **fields)


CLASS = [
    result("a", key="same"),
    result("b", mark("weights", 0, "no labels"), mark("dual", 0, "sign"), key="same"),
    result("c", mark("weights", 1, "halved"), mark("dual", 0, "sign"), key="own"),
    result("d", status=Status.UNREADABLE, repairs=("The file is empty.",)),
    result("e", status=Status.NOT_SUBMITTED),
    result(
        "f", mark("weights", 2), mark("dual", 0, state="not judged"), late=True, late_penalty=0.5
    ),
    result("g", mark("weights", 0, "halved", manual_score=2, comment="Fair."), mark("dual", 2)),
]


def grades(course):
    with (course / "reports" / TASK / "grades.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def feedback(course, student):
    return course / "feedback" / student / TASK / f"{TASK}.html"


@pytest.fixture
def page(browser):
    page = browser.new_page()
    yield page
    page.close()


def test_the_table_tells_a_zero_from_no_score(tmp_path):
    lines = publish(tmp_path, TASK, iter(CLASS))
    assert [",".join(row) for row in grades(tmp_path)] == [
        "student,status,score,max_score,weights,dual,name,late,late_penalty",
        "a,graded,4,4,2,2,,,",
        "b,graded,0,4,0,0,,,",
        "c,graded,1,4,1,0,,,",
        "d,could not be read,,4,,,,,",
        "e,not submitted,,4,,,,,",
        "f,graded,1.5,4,2,,,yes,0.5",
        "g,graded,4,4,2,2,,,",
    ]
    assert "1 answer to mark" in lines[-2]
    assert lines[-1].endswith("d, a, b, f.")
    assert "not a mark of zero" in feedback(tmp_path, "d").read_text("utf-8")
    assert not feedback(tmp_path, "e").exists()


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1"])
def test_a_name_stays_text_in_a_spreadsheet(tmp_path, name):
    publish(tmp_path, TASK, [result(name, name=name)])
    row = grades(tmp_path)[1]
    assert row[0] == row[6] == f"'{name}"


def test_the_class_report(tmp_path, page):
    publish(tmp_path, TASK, CLASS)
    page.goto((tmp_path / "reports" / TASK / "index.html").as_uri())
    tables = [" ".join(text.split()) for text in page.locator("table").all_inner_texts()]
    mistakes, tasks, flagged, _ = tables
    assert re.findall(r"(\d) students? (.+?) in ", mistakes) == [
        ("2", "sign"),
        ("1", "no labels"),
        ("1", "halved"),  # not g's, which a person marked right
    ]
    assert re.findall(r"\d+%", tasks) == ["60%", "40%"]
    assert flagged.count("is used by 2 students: a, b") == 2
    assert "The file is empty." in flagged and "until you mark it: dual" in flagged
    bars = [text.strip() for text in page.locator(".histogram > div").all_inner_texts()]
    assert bars == ["1", "", "1", "1", "", "", "", "", "", "2"]
    page.get_by_role("link", name="g", exact=True).click()
    assert "Fair." in page.inner_text("body")
    assert page.inner_text("header .big") == "4 of 4 points"


def test_a_page_alone_shows_maths_and_runs_nothing(tmp_path, page):
    texts = dict.fromkeys(["answer", "output", "comment", "title"], SCRIPT)
    marks = mark("weights", 0, SCRIPT, **texts), mark("dual", 0, shown=rf"\text{{{SCRIPT}}}")
    publish(tmp_path, TASK, [result("é #1", *marks, name=SCRIPT, incidents=(SCRIPT,))])
    with zipfile.ZipFile(tmp_path / "reports" / TASK / "feedback.zip") as archive:
        alone = tmp_path / "alone.html"
        alone.write_bytes(archive.read(f"é #1/{TASK}.html"))
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    files = [tmp_path / "reports" / TASK / "index.html", alone]
    for file in files:
        page.goto(file.as_uri())
        assert page.locator("script, img").count() == 0
        assert SCRIPT in page.inner_text("body")
    assert requests == [file.as_uri() for file in files]
    top, bottom = (number.bounding_box() for number in page.locator("mfrac mn").all())
    assert top["y"] + top["height"] <= bottom["y"]


def test_a_page_stays_small_whatever_was_printed(tmp_path):
    flood = '"\ud800' * 50_000
    texts = dict.fromkeys(["answer", "output", "comment", "feedback"], flood)
    marks = [mark(f"task{number}", 0, **texts) for number in range(60)]
    publish(tmp_path, TASK, [result("a", *marks, incidents=(flood,) * 100)])
    assert feedback(tmp_path, "a").stat().st_size < 8_000_000


def test_results_are_not_kept(tmp_path):
    seen = []

    def results():
        for number in range(10):
            made = result(f"student-{number}")
            seen.append(weakref.ref(made.marks[0]))
            yield made
        gc.collect()
        assert sum(reference() is not None for reference in seen) == 1

    publish(tmp_path, TASK, results())
    assert len(grades(tmp_path)) == 11


def test_a_class_with_no_score_still_gets_its_report(tmp_path):
    for results in ([], CLASS[3:5]):
        publish(tmp_path, TASK, results)
        assert len(grades(tmp_path)) == 1 + len(results)


def test_from_moodle_s_zip_to_its_worksheet(tmp_path):
    course = tmp_path / "course"
    course.mkdir()
    folders = [f"{who}_assignsubmission_file" for who in ("a_1", "d_2", "x_9")]
    download = write_zip(tmp_path / "in.zip", {f"{name}/work.ipynb": "" for name in folders})
    import_submissions(download, course, TASK)
    rows = [moodle_row(1, "a", "Submitted - 1 day late", "#"), moodle_row(2, "d")]
    sheet = MOODLE_HEADER + "".join([*rows, moodle_row(3, "e"), moodle_row(4, "New")])
    (tmp_path / "grades.csv").write_bytes(sheet.replace("#", "").encode())
    roster = read_roster(tmp_path / "grades.csv", TASK)

    lines = publish(course, TASK, [CLASS[0], CLASS[3], CLASS[4], result("x")], roster)
    reports = course / "reports" / TASK
    assert (reports / "upload-grades.csv").read_text("utf-8") == sheet.replace("#", "100")
    assert "  Not matched to a row, so not filled in: x." in lines
    assert [(row[0], row[1], row[7]) for row in grades(course)[1:]] == [
        ("a", "graded", "yes"),
        ("d", "could not be read", ""),
        ("e", "not submitted", ""),
        ("x", "graded", ""),
        ("New", "not submitted", ""),
    ]
    with zipfile.ZipFile(reports / "feedback.zip") as archive:
        assert archive.namelist() == [f"{name}/{TASK}.html" for name in folders]
    assert "for want of --roster: upload-grades.csv" in publish(course, TASK, [CLASS[0]])[-1]


def test_only_prose_is_typeset_and_what_fails_stays_readable():
    code = r"<pre>\(x\)</pre><code>\(x\)</code> $5 &lt; $6"
    assert typeset(code) == code
    assert typeset(r"\(\nonsense &lt;b\)") == r"<code>\nonsense &lt;b</code>"
    for deep in ("x^{" * 500 + "}" * 500, r"\newcommand{\a}{\sqrt\a} \a"):
        assert typeset(rf"\({deep}\)") == f"<code>{deep}</code>"
    assert typeset(r"\[\begin{aligned}a&amp;=b\cr c&amp;=d\end{aligned}\]").count("<mtr>") == 2


def test_a_page_asks_the_questions_of_its_cards(tmp_path):
    cards = load_deck().cards
    for card in cards:
        question = front_html(card)
        assert typeset(question).count("<code>") == question.count("<code>"), card.id
    publish(tmp_path, TASK, [result("a", mark("dual", 0, cards=("hard-dual",)))])
    asked = typeset(front_html(next(card for card in cards if card.note_id == "hard-dual")))
    assert asked in feedback(tmp_path, "a").read_text("utf-8")
