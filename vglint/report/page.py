"""The journal's figures and a project's findings, as one HTML page that needs nothing else."""

import time
from collections import Counter
from importlib.resources import files
from pathlib import PurePath

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from vglint import __version__
from vglint.engine.lint import Outcome
from vglint.journal import activity, history
from vglint.journal.outcomes import OUTCOMES, Value
from vglint.journal.window import Window, local_time
from vglint.model.text import counted, printable
from vglint.report.charts import VERDICTS, over_time


def render_page(window: Window, value: Value, outcome: Outcome | None, top: int) -> str:
    """Without an outcome, the page has no part on current findings."""
    since, now = local_time(window.since), local_time(time.time())
    findings = sorted(outcome.findings if outcome else (), key=lambda one: -one.severity.rank)
    environment = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_plain,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        counted=counted, number="{:,}".format, folder=lambda path: PurePath(path).name
    )
    template = files("vglint.report").joinpath("data/page.html").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        version=__version__,
        project=window.project,
        since=since,
        now=now,
        top=top,
        verdicts=VERDICTS,
        outcomes=OUTCOMES,
        tally=activity.Tally(window),
        chart=over_time(activity.timeline(window), since, now),
        value=value,
        rules=activity.top_rules(window, top),
        files=activity.top_files(window, top),
        projects=[] if window.project else activity.top_projects(window, top),
        incidents=history.incidents(window, top),
        failures=history.failures(window),
        outcome=outcome,
        findings=findings,
        standing=Counter((one.rule, one.severity) for one in findings).most_common(),
        cycles=[one for one in findings if one.rule == "import-cycle"],
    )


def _plain(value: object) -> object:
    """Escaping leaves in direction overrides, and the bytes of a path that are not text."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
