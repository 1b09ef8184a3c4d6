"""What the Rust fixtures cannot show: bad manifests, exact places, and tangled re-exports."""

import random

import pytest

MANIFEST = '[package]\nname = "shop"\nedition = "2021"\n'
PHANTOMS = ("--select", "phantom-import,phantom-symbol")


def places(findings):
    return [(one["location"]["row"], one["location"]["column"]) for one in findings]


def test_a_finding_sits_on_the_missing_segment(repo):
    code = "\ufeff/* é */ use crate::gone::{\r\n    A,\r\n    B,\r\n};\r\n"
    repo.write({"Cargo.toml": MANIFEST, "src/lib.rs": code})

    assert places(repo.findings(*PHANTOMS)) == [(1, 20)]


def test_a_malformed_manifest_is_named_once(repo):
    repo.write({"Cargo.toml": MANIFEST + "[dependencies\n", "src/lib.rs": "use a::A;\nuse b::B;\n"})

    findings = repo.findings()

    assert [(one["rule"], one["location"]["row"]) for one in findings] == [("unread-manifest", 4)]


@pytest.mark.parametrize("seed", range(5))
def test_a_name_is_found_exactly_where_globs_reach_it(repo, seed):
    chance, modules = random.Random(seed), range(12)
    globs = {one: chance.sample(modules, chance.randint(0, 2)) for one in modules}
    uses = {one: "".join(f"pub use crate::m{to}::*;" for to in globs[one]) for one in modules}
    lines = [f"mod m{one} {{ pub struct S{one}; {uses[one]} }}" for one in modules]
    absent = []
    for one in modules:
        reached = [one]
        for module in reached:
            reached += set(globs[module]) - set(reached)
        for other in modules:
            lines.append(f"use m{one}::S{other} as _;")
            absent += [] if other in reached else [len(lines)]
    repo.write({"Cargo.toml": MANIFEST, "src/lib.rs": "\n".join(lines)})

    assert [row for row, _ in places(repo.findings(*PHANTOMS))] == absent


def test_long_and_circular_reexports_are_not_reported(repo):
    chain = [f"mod m{one} {{ pub use crate::m{(one + 1) % 500}::Order; }}" for one in range(500)]
    repo.write({"Cargo.toml": MANIFEST, "src/lib.rs": "\n".join([*chain, "use m0::Gone;"])})

    assert places(repo.findings(*PHANTOMS)) == [(501, 9)]
