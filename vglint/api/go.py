"""What rules may ask about Go. A fact keeps `term_of` an expression; a rule then asks its type."""

from vglint.languages.go.inference.reader import term_of
from vglint.languages.go.inference.scopes import listed
from vglint.languages.go.inference.terms import Term
from vglint.languages.go.inference.types import Callee, callee, type_name

__all__ = ["Callee", "Term", "callee", "listed", "term_of", "type_name"]
