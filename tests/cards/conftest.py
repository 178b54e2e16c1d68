import pytest


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test is a learner who has built no deck yet."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("SVMREF_HOME", str(folder))
    return folder
