"""Functions whose job is to print."""

from vglint.api import Node, Source, once
from vglint.model.words import word_set, words_of
from vglint.semantic.callees import Trait, has_trait
from vglint.syntax import code, kinds

_OUTPUT = word_set(
    "log logger print pprint debug dump trace verbose info warn show display echo report usage"
)


@once
def only_prints(source: Source, function: Node) -> bool:
    """It returns no value, most of the calls that it makes for their effect print, and its name
    promises no more: a `save` that only prints is not a logger.
    """
    name = words_of(code.function_name(source, function))
    is_for_output = not _OUTPUT.isdisjoint(name[:1]) or name[-1:] == ("log",)
    if not is_for_output or name[1:2] in (("in",), ("out",)):
        return False
    results = (code.bare(one) for one in code.results(source, function))
    if any(
        not _prints(source, one) and source.text(one) not in ("nil", "Ok(())", "None")
        for one in results
    ):
        return False
    calls = code.inside(source, function, kinds.CALLS)
    effects = [
        _prints(source, one) for one in calls if _prints(source, one) or code.is_statement(one)
    ]
    return 2 * sum(effects) > len(effects)


def _prints(source: Source, node: Node) -> bool:
    return has_trait(code.callee(source, node), Trait.LOGS)
