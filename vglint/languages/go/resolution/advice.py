"""What to use in place of a name that a package lacks."""

from vglint.languages.go.resolution import stdlib
from vglint.languages.go.resolution.packages import Package, StandardPackage
from vglint.model.errors import nearest_name
from vglint.model.memo import once
from vglint.model.resolution import MissingName

# Standard packages whose members are taken for each other's.
_NEIGHBOURS = (
    "strings strconv slices bytes unicode unicode/utf8",
    "sort slices maps cmp",
    "os io io/fs path/filepath os/exec os/signal bufio io/ioutil path",
    "errors fmt log log/slog",
    "net/http net/url net net/http/httptest net/http/httputil",
    "math/rand math/rand/v2 crypto/rand",
    "sync sync/atomic",
    "math math/bits math/big",
)
# Habits from other libraries that no likeness of spelling leads away from.
_HABITS = {
    "errors.Wrap errors.Wrapf errors.WithMessage": "use `fmt.Errorf` with `%w`",
    "errors.Newf": "use `fmt.Errorf`",
    "json.Parse json.Decode": "use `json.Unmarshal`",
    "json.Stringify json.Encode": "use `json.Marshal`",
    "os.Exists os.FileExists filepath.Exists": "call `os.Stat` and test its error",
    "strings.StartsWith": "use `strings.HasPrefix`",
    "strings.EndsWith": "use `strings.HasSuffix`",
    "strings.Reverse": "convert to `[]rune` and use `slices.Reverse`",
    "slices.Map slices.Filter slices.Reduce": "write a loop",
    "time.Day time.Week": "use a multiple of `time.Hour`",
}


def with_advice(missing: MissingName, package: Package) -> MissingName:
    advice, meant = _advice(package, missing.module, missing.name)
    return missing._replace(advice=advice, suggestion=meant and f"{missing.module}.{meant}")


@once
def _advice(package: Package, alias: str, name: str) -> tuple[str, str]:
    """A fix in words, or else the member that was probably meant."""
    exported = sorted(key for key in package.keys if key[0].isupper())
    by_lower_case = {key.lower(): key for key in exported if "." not in key}
    if same := by_lower_case.get(name.lower()):
        return "", same
    if private := next(
        (one for one in (name, name[0].lower() + name[1:]) if one in package.keys), ""
    ):
        return f"`{private}` is not exported: export it, or use a name that is", ""
    if isinstance(package, StandardPackage) and (advice := _standard_advice(package, name)):
        return advice, ""
    if method := next((key for key in exported if key.endswith(f".{name}")), ""):
        return f"it is a method: call it on a `{alias}.{method.partition('.')[0]}`", ""
    return "", by_lower_case.get(nearest_name(name.lower(), by_lower_case, 0.7) or "", "")


def _standard_advice(package: Package, name: str) -> str:
    for spellings, advice in _HABITS.items():
        if f"{package.name}.{name}" in spellings.split():
            return advice
    for group in map(str.split, _NEIGHBOURS):
        for path in group if package.path in group else ():
            if name in stdlib.entry(path).names.split():
                return f'did you mean `{stdlib.package_name(path)}.{name}`, from "{path}"?'
    return ""
