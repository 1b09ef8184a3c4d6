"""No mangled patch, command, manifest or secret makes its reader raise or grow superlinearly.

Work is counted in calls, not timed. `benchmarks.growth` times it, which also sees inside a call.
"""

import cProfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.readers import READERS, pumped


def calls(reader, folder, text):
    with cProfile.Profile() as profile:
        reader.read(folder.root, text)
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize("name", READERS)
@settings(max_examples=5, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(chance=st.randoms(use_true_random=False))
def test_four_times_the_text_is_at_most_six_times_the_work(folder, name, chance):
    reader = READERS[name]
    start, length = chance.randrange(len(reader.sample)), chance.randint(1, 40)
    reader.read(folder.root, pumped(reader.sample, start, length, 0))
    small, large = (
        calls(reader, folder, pumped(reader.sample, start, length, n)) for n in (20, 80)
    )
    assert large <= 6 * small


def test_a_toml_key_that_would_take_minutes_is_refused(folder):
    folder.write({"Cargo.toml": f"[package{'.a' * 100_000}]\n", "src/lib.rs": "use rates::Rate;\n"})
    assert [finding["rule"] for finding in folder.findings()] == ["unread-manifest"]
