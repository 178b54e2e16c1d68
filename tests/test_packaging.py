"""The built wheel works outside the checkout, in a venv that is not activated."""

import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

import svmref

ROOT = Path(__file__).parent.parent
PACKAGES = Path(sysconfig.get_path("purelib"))


def run(*command, **options):
    options = {"capture_output": True, "encoding": "utf-8"} | options
    done = subprocess.run([*map(str, command)], **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the sdist, so that both are tested."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """Runs the wheel's `svmref`. Its dependencies are borrowed from this environment."""
    home = tmp_path_factory.mktemp("élève 7")
    venv.create(home / "venv")
    paths = sysconfig.get_paths("venv", {"base": home / "venv", "platbase": home / "venv"})
    Path(paths["purelib"], "borrowed.pth").write_text(f"{PACKAGES}\n", encoding="utf-8")
    pip = (sys.executable, "-m", "pip", "--python", home / "venv")
    run(*pip, "install", "--no-deps", "--no-index", "--ignore-installed", wheel)
    environment = os.environ | {"PATH": os.defpath, "PYTHONPATH": ""}

    def command(*arguments):
        return run(Path(paths["scripts"], "svmref"), *arguments, cwd=home, env=environment)

    return command, home


def test_the_wheel_holds_every_file_of_the_package_and_no_clutter(wheel):
    shipped = set(zipfile.ZipFile(wheel).namelist())
    files = (path for path in (ROOT / "svmref").rglob("*") if path.is_file())
    wanted = {p.relative_to(ROOT).as_posix() for p in files if "__pycache__" not in p.parts}
    assert wanted <= shipped
    assert not [name for name in shipped if "checkpoint" in name or name.startswith("tests/")]


def test_a_student_can_start_and_export(installed):
    command, home = installed
    assert command("--version") == f"svmref {svmref.__version__}\n"
    command("start", "--no-launch")
    assert len(list(home.glob("svm-course/*.ipynb"))) == 8
    assert len(list(home.glob("svm-course/notes/*.md"))) == 8
    command("deck", "-o", "svm.apkg")
    assert zipfile.is_zipfile(home / "svm.apkg")


def test_a_grader_can_make_a_course_and_grade_it(installed):
    command, home = installed
    command("course", "course")
    solution = home / "course/source/01-margins/01-margins.ipynb"
    command("check", solution)
    handed_in = home / "course/submitted/student-a/01-margins"
    handed_in.mkdir(parents=True)
    (handed_in / solution.name).write_bytes(solution.read_bytes())
    command("grade", "course", "01-margins")
    grades = (home / "course/reports/01-margins/grades.csv").read_text(encoding="utf-8-sig")
    student, _, score, most, *_ = grades.splitlines()[1].split(",")
    assert (student, score) == ("student-a", most)
