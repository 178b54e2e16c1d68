"""Renders the templates. Every value is escaped unless a template says that it is HTML."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from svmref.checking.feedback import sentence_html
from svmref.grading.reports.typesetting import typeset
from svmref.wording import counted, points

_TEMPLATES = Environment(
    loader=PackageLoader("svmref.grading.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters |= {
    "points": points,
    "counted": counted,
    "typeset": typeset,
    "sentence_html": sentence_html,
}


def render(template: str, **values: object) -> bytes:
    # A submission can print half of a surrogate pair, which UTF-8 cannot hold.
    return _TEMPLATES.get_template(template).render(values).encode(errors="replace")
