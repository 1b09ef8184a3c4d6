"""How the built-in rules mend what they find."""
