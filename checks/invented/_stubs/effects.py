"""What a short statement amounts to. Its text is enough, and reads alike in all four languages."""

import re
from enum import Enum, auto


class Effect(Enum):
    NOTHING = auto()
    """Also a log line, or returning an empty value, a boolean or an argument."""
    LITERAL = auto()
    """Returns a value that someone chose."""
    FAILURE = auto()
    WORK = auto()


_STRING = r'''(?s)"""(?:.*?)"""|\'\'\'.*?\'\'\'|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`'''
_COMMENT = r"(?://|#).*"
_FAILURE = (
    r"(?:raise |throw |panic[!(]|unimplemented!|(?:anyhow::)?bail!)"
    r"|(?:return )?(?:Err|Promise\.reject)\("
    r"|return (?:[^(]*, )?(?:errors\.(?:New|Errorf)|fmt\.Errorf|status\.Errorf?)\("
    r"|http\.Error\("
)
_LOG = (
    r"(?:(?:self|this|\w)\.)?_?(?:console|log|logger|logging|slog|tracing|warnings)(?:\.|::)\w+!?\("
    r"|(?:print|fmt\.Print\w*|alert|(?:e?println|trace|debug|info|warn)!)\("
    r"|toast(?:\.\w+)?\("
)
_PRINTS_A_RESULT = r"(?:print|fmt\.Print\w*|println!)\((?s:.*)\w\("
_IDLE = r"pass$|\.\.\.$|(?:let )?_(?:, _)* = [\w&(), ]+$|(?:void|del) [\w, ]+$"
_WAIT = (
    r"(?:await )?(?:(?:\w+(?:\.|::))*[Ss]leep|delay)\([\w.:*() ]*\)(?:\.await)?$"
    r"|await new Promise(?:<void>)?\(\(?(\w+)\)? => setTimeout\(\1, \d+\)\)$"
)
_MESSAGE = r'(?:(?:const|let) )?(?:msg|message) :?= f?""$'
_NAME = r"(?<![\w.])[A-Za-z_$][\w$]*(?:(?:\.|::)\w+)*"
_FIELD_OR_TYPE = (
    r"\b\w+\s*:(?!:)|(?:\[\]|map\[\w+\])\*?[\w.]+|\b(?:\w+\.)?[A-Z]\w*\s*(?=\{)|\bas .*"
)
_PART_OF_A_CONSTANT = (
    r"return|None|[Tt]rue|[Ff]alse|nil|null|undefined|Ok|Some|vec|new|list|dict|[Ss]et|tuple|Map"
    r"|Promise\.resolve|(?:Vec|String|HashMap|HashSet)::new|Default::default|String::from"
)
_LONGEST_STATEMENT = 2000


def strings_in(statement: str) -> list[str]:
    return re.findall(_STRING, statement)


def is_docstring(statement: str) -> bool:
    return statement.lstrip("r").startswith(('"""', "'''"))


def is_wait(statement: str) -> bool:
    return bool(re.match(_WAIT, statement[:_LONGEST_STATEMENT].rstrip(";")))


def effect_of(statement: str, parameters: str) -> Effect:
    if len(statement) > _LONGEST_STATEMENT:
        return Effect.WORK
    code = re.sub(_COMMENT, "", re.sub(_STRING, '""', statement)).strip().rstrip(";")
    if re.match(_FAILURE, code):
        return Effect.FAILURE
    if re.match(_PRINTS_A_RESULT, code):
        return Effect.WORK
    if any(re.match(pattern, code) for pattern in (_IDLE, _LOG, _MESSAGE)):
        return Effect.NOTHING
    names = re.findall(_NAME, re.sub(_FIELD_OR_TYPE, "", code))
    is_template = "${" in statement or any("\n" in one for one in strings_in(statement))
    if is_template or re.search(r"\.(?!to_string|to_owned|into|resolve)[a-z]", code):
        return Effect.WORK
    if not all(re.fullmatch(_PART_OF_A_CONSTANT, name) for name in names):
        echoed = re.fullmatch(r"(?:return |Ok\()?(\w+)(?:, nil|\))?", code)
        is_argument = echoed and echoed[1] in re.findall(r"\w+", parameters) and echoed[1] != "self"
        return Effect.NOTHING if is_argument else Effect.WORK
    is_chosen = re.search(r"[1-9]", code) or any(len(one) > 2 for one in strings_in(statement))
    return Effect.LITERAL if is_chosen else Effect.NOTHING
