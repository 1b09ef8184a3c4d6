"""What comments and error messages say about the code around them.

The patterns are left to `re` to compile on first use, since most runs need none of them.
"""

import re

from vglint.model.words import words_of

# Every phrase below that can start a finding holds one of these, in lower case.
CUES = (
    *(b"implement", b"todo", b"fixme", b"placeholder", b"stub", b"for now", b" yet"),
    *(b"a real", b"in production", b"simulate", b" here\n"),
)
_TODO = r"(?m)\b(?:TODO|FIXME)\b|^\W*(?i:todo|fixme)\b\s*(?:[:(]|$|implement)"
_UNFINISHED = (
    r"(?i)\bnot yet (?:been )?(?:implemented|written|wired|finished)|['\"]not yet['\"]"
    r"|(?:\bnot|n't) (?:been )?(?:implemented|written|wired up|finished) yet"
    r"|\bimplement (?:me|(?:this |it )?later)\b|\b(?:to|will) be implemented(?! (?:by|in|on|for))"
    r"|\bimplementation (?:is )?pending|NotYetImplemented|['\"](?:todo|fixme)(?::|['\"]| implement)"
)
_CONFESSION = (
    r"(?im)\bin a real(?:[- ]world)? (?:implementation|app|application|system|scenario|project)\b"
    r"|\b(?:real|actual|full|production) implementation,? (?:would|will|goes)\b"
    r"|\bin production,? (?:this|you|we|it)(?: would|'d)\b|\bwould be implemented\b"
    r"|(?:^\W*|\bthis is (?:just )?a |\s- )(?:placeholder|stub)"
    r"(?:\W*$|\s*[-:,;.(]| (?:implementation|logic|until|for now)\b)"
    r"|\b(?:implementation|logic|code) (?:goes|would go|will go) here\b"
    r"|^\W*(?:(?:add|implement|put|insert) (?:[\w-]+ ){0,4}|your )"
    r"(?:logic|code|implementation) here"
)
_WEAK_CONFESSION = r"(?im)\bfor now\b|^\W*(?:placeholder|stub|simulate)\b|^\W*not implemented\W*$"
_IMPROVEMENT = (
    r"(?i)\?|\b(?:remove|delete|drop|rename|move|deprecat\w+|refactor|simplify|clean ?up|inline"
    r"|consider|maybe|perhaps|might|could|revisit|configurable|optimi[sz]e|tune|document|docs?"
    r"|once|when|after|if (?:we|needed|necessary)|make (?:this|it)|better|improve"
    r"|coverage|tests?)\b"
)
_ASKS_FOR_CODE = r"(?im)(?:todo|fixme)(?:\([^)\n]*\))?\W*(?:$|implement|actually|write|finish)"
_FOR_SUBCLASSES = (
    r"(?i)sub-?class|overrid|overwrit|abstract|derived class|child class|base class|inherit"
    r"|implement[eo]rs?\b|\b(?:must|should|needs? to|has to) (?:be )?(?:implement|provide|define)"
    r"|implemented (?:by|in)\b"
)
_DELIBERATE = (
    r"(?i)support|no-?op\b|intentional|deliberate|on purpose|by design|nothing to|no need"
    r"|\bnot (?:needed|used|required|applicable|available|allowed|called)|\bnever\b|\bunused\b"
    r"|n't (?:need|use)|\bno \w+ (?:is )?(?:needed|required)|deprecated|read-?only|\bsatisf"
    r"|\b(?:on|for) (?:windows|linux|mac ?os|darwin|this (?:platform|os))\b"
)
_NOT_IMPLEMENTED = r"(?i)\bnot[ _]implemented\b(?! (?:for|on|with)\b)|\bunimplemented\b"
_STAND_IN = r"mock|fake|dummy|stubs?|null|nil|noo?p|empty|unimplemented|unsupported|disabled"


def has_todo(text: str) -> bool:
    return bool(re.search(_TODO, text))


def says_unfinished(text: str) -> bool:
    return has_todo(text) or bool(re.search(_UNFINISHED, text))


def says_not_implemented(text: str) -> bool:
    return bool(re.search(_NOT_IMPLEMENTED, text))


def confesses(text: str) -> bool:
    """Whether the text says in so many words that the code is missing."""
    patterns = (_CONFESSION, _UNFINISHED, _ASKS_FOR_CODE)
    return any(re.search(pattern, text) for pattern in patterns)


def hints_at_missing_code(text: str) -> bool:
    """A TODO or a "for now" that neither suggests an improvement nor gives a reason."""
    is_marked = has_todo(text) or re.search(_WEAK_CONFESSION, text)
    return bool(is_marked) and not re.search(_IMPROVEMENT, text) and not gives_reason(text)


def addresses_subclasses(text: str) -> bool:
    return bool(re.search(_FOR_SUBCLASSES, text))


def gives_reason(text: str) -> bool:
    return bool(re.search(_DELIBERATE, text))


def names_an_absence(name: str) -> bool:
    """`NoAuth` fills a slot for a feature that is off, so most of its methods are never called."""
    return bool(re.match(r"[Nn]o(?!S[Qq][Ll])[A-Z]", name))


def names_a_stand_in(name: str) -> bool:
    """Null objects and mocks have no behaviour by design."""
    return any(re.fullmatch(_STAND_IN, word) for word in words_of(name.replace("NoOp", "Noop")))
