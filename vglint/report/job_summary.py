"""The page that GitHub Actions shows for a job. It is HTML, inside which Markdown is inert."""

import html
import re
from collections.abc import Iterator

from vglint.model.text import counted, printable
from vglint.report.report import Report, Segment
from vglint.report.totals import closing_line

# Together these keep the page under GitHub's limit of 1 MiB.
_MOST_ROWS = 100
_LONGEST_TEXT = 400


def render(report: Report) -> Iterator[Segment]:
    totals = "".join(text for text, _ in closing_line(report)).strip()
    lines = ["<h2>vglint</h2>", f"<p>{html.escape(totals)}</p>"]
    lines += (f"<p>{_prose(str(crash))}</p>" for crash in report.crashes[:1])
    if report.entries:
        lines.append("<table><tr><th>Place</th><th>Rule</th><th>Finding</th></tr>")
        for entry in report.gravest(_MOST_ROWS):
            finding = entry.finding
            lines.append(
                f"<tr><td><code>{_text(report.repository_path(entry))}:{finding.span.row}</code>"
                f"</td><td>{finding.severity}<br><code>{_text(finding.rule)}</code></td>"
                f"<td>{_prose(finding.message)}<br>help: {_prose(finding.help)}</td></tr>"
            )
        lines.append("</table>")
    if (more := len(report.entries) - _MOST_ROWS) > 0:
        lines.append(f"<p>The log has {counted(more, 'more finding')}.</p>")
    yield "\n".join(lines) + "\n\n", ""


def _text(text: str) -> str:
    text = printable(text)
    return html.escape(text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "...")


def _prose(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", _text(text))
