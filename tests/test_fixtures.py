"""Every case in fixtures/, through the command line.

`want:` is the place of a finding, and `note:` of one that must be only a note. Under
`notes: allowed`, further notes do no harm.
"""

import pytest

from tests.sandbox import CHECKOUT
from tests.txtar import header_values, read_txtar

CASES = sorted((CHECKOUT / "fixtures").glob("*/*.txtar"))


def fits(want, place):
    return place.startswith(want[:-1]) if want.endswith("*") else place == want


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.parent.name}/{case.stem}")
def test_case(case, repo):
    header, files = read_txtar(case)
    (rule,) = header_values(header, "rule")
    flags = ["--select", rule, *repo.lay_out(files)]

    cold = repo.findings(*flags)

    found = [finding for finding in cold if finding["rule"] == rule]
    places = [f"{finding['filename']}:{finding['location']['row']}" for finding in found]
    wants = header_values(header, "want")
    missed = [want for want in wants if not any(fits(want, place) for place in places)]
    notes = header_values(header, "note")
    counted = [
        place
        for place, finding in zip(places, found, strict=True)
        if finding["severity"] != "note" or not (place in notes or header_values(header, "notes"))
    ]
    missed += [note for note in notes if note not in places or note in counted]
    surplus = [place for place in counted if not any(fits(want, place) for want in wants)]
    assert (missed, surplus) == ([], [])
    said = "\n".join(f"{f['severity']}: {f['message']}\n{f['help']}" for f in found)
    assert [text for text in header_values(header, "says") if text not in said] == []
    assert repo.findings(*flags) == cold
