"""The words that give made-up values away, and those that excuse them."""

import re
from functools import cache

from vglint.model.words import word_set, words_of

MOCK = word_set("mock mocked")
MADE_UP = MOCK | word_set("fake dummy sample demo simulated")
_MAKERS = word_set("get generate create make build load fetch gen new initial default fallback all")
_DATA = word_set(
    "data user profile order product customer response result item list record post account"
    " transaction payment invoice report analysis history weather forecast price balance quote"
    " summary info content activity inventory feed event project task message review article"
    " booking employee patient company dashboard prediction recommendation status database db"
    " person people staff score rate usage"
)
_MACHINERY = word_set(
    "args params parameters inputs outputs options settings headers imports modules calls fns"
    " functions methods classes class timers nodes vars variables types files paths dirs keys bytes"
    " tensors labels weights indices sizes handlers servers clients props process address pos"
    " dispatches contexts instances implementations names ids hashes flags"
)
_PURPOSES = MADE_UP | word_set(
    "mocks fakes samples demos preview previews example examples seed seeds seeder seeders seeding"
    " fixture fixtures stub stubs factory factories placeholder placeholders template templates"
    " test tests testing story stories storybook showcase simulate simulation simulator simulations"
    " synthetic faker lorem skeleton tutorial onboarding tour help hint hints doc docs swagger"
    " documentation openapi schema schemas anonymize anonymise anonymized anonymised redact mask"
    " scrub sanitize benchmark benchmarks bench warmup mockup playground scaffold"
    " mockdata sampledata"
)
_MODES = MADE_UP | word_set(
    "mocks fakes preview sandbox dev development test testing debug dry dryrun simulate simulation"
    " stub storybook example tutorial production prod"
)
_MEASUREMENTS = word_set(
    "cpu memory usage utilization temperature humidity pressure price score confidence accuracy"
    " revenue sales views visitors users count rating uptime latency throughput balance volume"
    " growth rate percent percentage likes followers clicks downloads engagement sentiment risk"
    " metrics stats efficiency coverage load total amount change trend battery speed"
)
_CHANCE_BY_DESIGN = word_set("id delay jitter sleep wait timeout backoff noise seed index progress")


@cache
def pattern(text: str) -> re.Pattern[str]:
    """Compiled on first use, since a warm run needs none of them."""
    return re.compile(text, re.IGNORECASE)


def names_data(name: str) -> bool:
    """`users` and `orderData` do; `client`, `delay` and `args` do not."""
    last = "".join(words_of(name)[-1:])
    is_plural = len(last) > 3 and last.endswith("s") and not last.endswith(("ss", "us"))
    return last in _DATA or (is_plural and last not in _MACHINERY and last not in _PURPOSES)


def made_up_word(name: str) -> str | None:
    """The `mock` of `mockUsers`, `get_mock_orders` or `teamMockData`, but not of `useMockData`."""
    words = words_of(name)
    if not names_data(name) or words[0] in ("use", "is", "has", "set", "enable", "with", "show"):
        return None
    for at, word in enumerate(words[:-1]):
        is_prefix = _MAKERS.issuperset(words[:at])
        if word in MADE_UP and (is_prefix or (word in MOCK and words[at + 1 :] == ("data",))):
            return word
    return None


def states_purpose(name: str) -> bool:
    """The name says that what it holds or makes is not meant to be real."""
    return not _PURPOSES.isdisjoint(words_of(name))


def is_mode(condition: str) -> bool:
    """The condition asks whether made-up data is wanted."""
    names = pattern(r"(\.?)(\w+)(\(?)").findall(condition)
    return any(
        not _MODES.isdisjoint(words_of(name))
        and (dot or name.isupper() or not made_up_word(name))
        and (name, call) != ("test", "(")
        for dot, name, call in names
    )


def names_measurement(name: str) -> bool:
    return not _MEASUREMENTS.isdisjoint(words_of(name))


def is_chance_by_design(name: str) -> bool:
    return not _CHANCE_BY_DESIGN.isdisjoint(words_of(name)) or "random" in words_of(name)


PLACEHOLDER = (
    r"(?:(?:dr|mrs?|ms)\.? )?(?:john|jane) (?:doe|smith)"
    r"|(?:test|demo|mock|fake|dummy|sample) (?:user|customer|product|company|patient)(?: #?\w)?"
    r"|(?:mock|fake|dummy|sample) [a-z]+ #?\d"
    r"|lorem ipsum\b.*"
    r"|123 (?:main|fake|test|any|example|sample) (?:st|street|ave|avenue|road|rd)\b.*"
)
WEAK_PLACEHOLDER = (
    r"(?:john|jane|alice|bob|user|test|demo|mock|fake|customer)[\w.]*@example\.(?:com|org|net)"
    r"|mock[-_](?:[a-z]+[-_]){0,3}(?:id|token|\d+|\$?\{.+\})"
    r"|(?:john|jane)[._]?(?:doe|smith)@[\w.]+"
    r"|(?:\+?1[ .-]?)?(?:\(?555\)?[ .-]\d{3}[ .-]\d{4}|(?:\(?\d{3}\)?[ .-])?555-(?:01\d\d|1234))"
)
"""Also common as a default setting, so it counts only as a field of a record."""
OFTEN_DELIBERATE = (
    r"demo|event$|(?:fake|dummy)_?response$"
    r"|sample\w*(?:prompts|questions|queries|commands|snippets|phrases|searches)$"
)
"""Names of suggestions for the user, and of objects that adapt one interface to another."""
CONFESSION = (
    r"\b(?:mock(?:ed)?|fake|dummy) (?:\w+ ){0,2}(?:data|responses?|results?)\b"
    r"|\b(?:return(?:ing)?|back to|for now\W+\w+) (?:some |a )?(?:sample|simulated|demo) "
    r"(?:\w+ ){0,2}(?:data|responses?|results?|values)\b"
    r"|\bin a real (?:app|application|implementation|system)\b.{0,40}\bwould\b.{0,30}"
    r"\b(?:come from|fetch|query|call|retriev|load)"
    r"|\breplace (?:this )?with (?:an? |the )?(?:real|actual) (?:api|data|backend|db)"
)
PRETENCE = r"\b(?:simulat|mock|fake|dummy|placeholder|for now|in a real|in production.{1,20}would)"
DENIAL = r"\b(?:not|no|never|n't|instead of|rather than|without|removed?|replaced|replaces)\b"
FAILURE = (
    r"(?<![!\w.])(?:\w+\.)*\w*err(?:or)?\b(?! *(?:===? *(?:nil|null)|is None))|\bfailed\b|is_err"
    r"|(?:!(?!=)|\bnot )[\w.?]+|\bis None\b|is_none|is_empty|===? *(?:0|nil|null|undefined)\b"
    r"|status\w*(?:\(\))? *(?:!=|>=)|\blet (?:Err|None)\b"
)
SUCCESS = r"\.ok\b|\bsuccess\b|\blength\b|\blet (?:Ok|Some)\b|== *(?:200|nil)\b|^\(?[\w.?]+\)?$"
