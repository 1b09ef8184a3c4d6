"""The names that frameworks give their assertions."""

import re
from functools import lru_cache

from .terms import Demand

_NAMES = {
    Demand.EQUAL: "equal equals eq eql is same exactly strictequal deepequal deepstrictequal"
    " strictsame equalvalues listequal dictequal setequal tupleequal sequenceequal multilineequal"
    " arrayequal jsoneq equalerror erroris length lengthof len calledwith calledoncewith"
    " calledtimes lastcalledwith calledexactlyoncewith awaitedwith awaitedoncewith"
    " matchinlinesnapshot",
    Demand.UNEQUAL: "ne",
    Demand.CLOSE: "almostequal closeto indelta inepsilon allclose relativeeq absdiffeq approxeq"
    " arrayalmostequal",
    Demand.CONTAINS: "in contain contains containequal include includes match regex matchobject"
    " errorcontains subset",
    Demand.BELOW: "less lessequal lessorequal lessthan lessthanorequal below most lt lte",
    Demand.ABOVE: "greater greaterequal greaterorequal greaterthan greaterthanorequal above least"
    " gt gte",
    Demand.TYPE: "isinstance instanceof typeof a an",
    Demand.TRUE: "true ok truthy defined exist exists error called calledonce awaited awaitedonce",
    Demand.FALSE: "false falsy none null nil undefined empty zero iferror",
    Demand.RAISES: "raises raisesregex raisesmessage throw throwerror throws rejects panics warns"
    " shouldpanic",
}
_DEMANDS = {name: demand for demand, names in _NAMES.items() for name in names.split()}
_PADDING = re.compile(r"^(?:debug)?(?:assert|to(?:be(?=.)|have(?:been)?)?(?=.))?")
_NEGATION = re.compile(r"(?:doesnot|isnot|not|no)(?!ne$)")
_MEANT_TO_CHECK = re.compile(r"(?:debug_)?assert|to[A-Z]|expect[A-Z_]")


@lru_cache(maxsize=1024)
def demand_of(matcher: str) -> tuple[Demand, bool, str]:
    """What a matcher demands, whether it is not negated, and the core of its name."""
    *chain, last = matcher.split(".")
    name = _PADDING.sub("", last.lower().replace("_", ""))
    holds = "not" not in chain
    if negation := _NEGATION.match(name):
        name, holds = name[negation.end() :] or ("is" if "is" in negation[0] else "ok"), not holds
    if name not in _DEMANDS:
        spellings = (name.removeprefix("is"), name.removesuffix("f"))
        name = next((one for one in spellings if one in _DEMANDS), name)
    if last in ("toBe", "assert", "debug_assert"):
        return (Demand.EQUAL, holds, "is") if last == "toBe" else (Demand.TRUE, holds, "")
    is_meant = bool(chain) or _MEANT_TO_CHECK.match(last)
    return _DEMANDS.get(name, Demand.OTHER if is_meant else Demand.INCIDENTAL), holds, name
