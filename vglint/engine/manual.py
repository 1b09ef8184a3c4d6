"""A rule's docstring as its manual page."""

import inspect

import msgspec

from vglint.engine.rule import Rule


def headline(rule: Rule) -> str:
    """The docstring's first paragraph, on one line."""
    return " ".join(inspect.cleandoc(rule.docstring).partition("\n\n")[0].split())


def manual(rule: Rule) -> str:
    """Markdown. Sections are second-level headings."""
    traits = [
        f"Group: {rule.group}",
        f"Kind: {rule.kind}",
        f"Severity: {rule.severity}",
        f"Languages: {rule.grammar or ', '.join(rule.languages)}",
    ]
    if not rule.default:
        traits.append("Off by default: name it in `extend-select`")
    if rule.fix:
        traits.append("Fixable: with `--fix`, where the finding has one cure")
    if rule.skip:
        traits.append(f"Skips: {', '.join(str(role.name).lower() for role in rule.skip)}")
    if rule.aliases:
        traits.append(f"VibeGuard id: {', '.join(rule.aliases)}")
    if rule.markers:
        traits.append(f"Also silenced by: {', '.join(f'`{one}`' for one in rule.markers)}")
    if rule.options:
        defaults = msgspec.to_builtins(rule.options()).items()
        listed = (f"`{key} = {msgspec.json.encode(value).decode()}`" for key, value in defaults)
        traits.append(f"Options: {', '.join(listed)}")
    body = inspect.cleandoc(rule.docstring).partition("\n\n")[2]
    bullets = "\n".join(f"- {trait}" for trait in traits)
    return f"# {rule.name}\n\n{headline(rule)}\n\n{bullets}\n\n{body}".rstrip() + "\n"
