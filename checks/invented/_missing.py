"""Advice on a name that a module lacks."""

from vglint.model.resolution import MissingName


def advice_on(missing: MissingName, otherwise: str) -> str:
    if missing.advice:
        return missing.advice
    return f"did you mean `{missing.suggestion}`?" if missing.suggestion else otherwise
