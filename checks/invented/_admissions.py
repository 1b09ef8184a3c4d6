"""Words in which code admits to being unfinished or made up. They are evidence, never an excuse."""

import re
from enum import IntEnum

# Every admission holds one of these, in lower case.
CUES = (
    *(b"implement", b"todo", b"fixme", b"placeholder", b"stub", b"for now", b" yet", b" soon"),
    *(b"a real", b"in production", b"simulat", b" here\n", b"mock", b"fake", b"dummy", b"hardcod"),
    *(word.encode() for word in ("实现", "占位", "模拟", "暂时", "假数据", "待开发", "待完")),
)
_UNFINISHED = (
    r"(?im)\bnot yet (?:been )?(?:implemented|written|wired|finished)|\bcoming soon\b"
    r"|(?:\bnot|n't) (?:been |fully )?(?:implemented|written|wired up|finished) yet"
    r"|\bnot fully implemented|\bimplement (?:me|(?:this |it )?later)\b|NotYetImplemented"
    r"|\b(?:to|will|would) be implemented(?! (?:by|in|on|for))|\bimplementation (?:is )?pending"
    r"|(?:todo|fixme)(?:\([^)\n]*\))?[^\w?]*(?:$|implement|actually|write|finish)"
    r"|\bin a real(?:[- ]world)? \w+|\b(?:real|actual|full|production) implementation,? "
    r"(?:would|will|goes)|\bin production,? (?:this|you|we|it)(?: would|'d)\b"
    r"|(?:^\W*|\bthis is (?:just )?a |\s- )(?:placeholder|stub)"
    r"(?:\W*$|\s*[-:,;.(]| (?:impl|logic|until|for now))"
    r"|\b(?:implementation|logic|code) (?:(?:goes|would go|will go) )?here\b"
    r"|[未待]实现|没有?实现|占位|待开发|待完[成善]"
)
_PROVISIONAL = r"(?m)\b(?:TODO|FIXME)\b|(?i:^\W*(?:todo|fixme|simulate)\b|\bfor now\b)|暂时"
_MADE_UP = (
    r"(?i)\b(?:mock(?:ed)?|fake|dummy|synthetic|simulated|placeholder) (?:\w+ ){0,2}"
    r"(?:data|responses?|results?|values)\b|\bin a real \w+.{0,40}\bwould\b|^\W*simulate\b"
    r"|\b(?:return(?:ing)?|back to) (?:sample|demo) (?:\w+ ){0,2}(?:data|responses?|results?)\b"
    r"|\breplace (?:this )?with (?:an? |the )?(?:real|actual)\b|模拟数据|假数据|模拟返回"
)
_DENIAL = r"(?i)(?:\b(?:not|no|never|instead of|rather than|without|reject)|n't)\b[^,.;:]{0,30}$"
_NOT_IMPLEMENTED = r"(?i)\bnot[ _]implemented\b(?! (?:for|on|with)\b)|\bunimplemented\b|[未待]实现"


class Admission(IntEnum):
    NONE = 0
    PROVISIONAL = 1
    """A TODO or a "for now", which may only ask for an improvement."""
    UNFINISHED = 2


def admission(text: str) -> Admission:
    if re.search(_UNFINISHED, text):
        return Admission.UNFINISHED
    return Admission.PROVISIONAL if re.search(_PROVISIONAL, text) else Admission.NONE


def says_not_implemented(text: str) -> bool:
    return bool(re.search(_NOT_IMPLEMENTED, text))


def says_made_up(text: str) -> bool:
    match = re.search(_MADE_UP, text)
    return bool(match and not re.search(_DENIAL, text[: match.start()]))
