"""IPython's own lines, rewritten as Python with every row kept."""

import re

_CELL_MAGIC = re.compile(r"%%(\w+)(?:.*\s([A-Za-z_]\w*)\s*$)?")
_RUNS_PYTHON = ("time", "timeit", "capture", "prun", "debug", "memit", "pyspark", "px")
_LINE = re.compile(
    r"(?P<indent>\s*)(?:(?P<target>[\w, .]+=\s*)(?=[!%]\s*[A-Za-z./~(\[{$])|(?=[!%?])"
    r"|(?=[\w.]+\?\??\s*$)|(?=(?:pip|conda) install |(?:cd|ls) [\w./~-]+\s*$))"
)
_TIMES_A_STATEMENT = re.compile(r"^(\s*)%(?:time|timeit|prun)\s+(?!-)")
# These bind names that the notebook does not spell out.
_BINDS_NAMES = re.compile(r"\s*%+(?:run|pylab|store|load\s|aimport|sql|bigquery|R\b|cython|px)")
_OPEN = "globals().update()"
_BRACKETS_AND_TEXT = re.compile(r"""#.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|([(\[{])|([)\]}])""")


def without_magics(lines: list[str]) -> list[str]:
    first = next((at for at, line in enumerate(lines) if line.strip()), 0)
    magic = _CELL_MAGIC.match(lines[first].lstrip())
    if magic and magic[1] not in _RUNS_PYTHON:
        installs = (f"# {line}" if " install " in line else "" for line in lines[1:])
        return [_OPEN if _BINDS_NAMES.match(magic[0]) else "", *installs]
    code = _rewritten(lines)
    if magic and magic[1] == "capture" and magic[2]:
        code[first] = f"{magic[2]} = get_ipython()"
    # IPython takes off the indentation of a cell's first line.
    start = next((line for line in code if line.strip() and not line.lstrip().startswith("#")), "")
    margin = start[: len(start) - len(start.lstrip())]
    return [line.removeprefix(margin) for line in code]


def _rewritten(lines: list[str]) -> list[str]:
    code: list[str] = []
    depth, is_in_text, is_continued = 0, False, False
    for written in lines:
        follows_a_backslash = bool(code) and code[-1].endswith("\\") and not is_continued
        line = _TIMES_A_STATEMENT.sub(r"\1", written) if not (depth or is_in_text) else written
        match = None if depth > 0 or is_in_text or follows_a_backslash else _LINE.match(line)
        if is_continued:
            code.append(f"# {line}".rstrip("\\"))
        elif match:
            stand_in = _OPEN if _BINDS_NAMES.match(line) else "get_ipython()"
            # The command stays as a comment: it may install a package, or hold a secret.
            command = line[match.end() :].rstrip("\\")
            code.append(f"{match['indent']}{match['target'] or ''}{stand_in}  # {command}")
        else:
            code.append(line)
            is_in_text ^= (line.count('"""') + line.count("'''")) % 2 == 1
            brackets = () if is_in_text else _BRACKETS_AND_TEXT.findall(line)
            depth = max(0, depth + sum(bool(opens) - bool(closes) for opens, closes in brackets))
        is_continued = bool(match or is_continued) and line.endswith("\\")
    return code
