"""The built-in rules: a folder a group, a module a rule. Underscored modules are helpers."""
