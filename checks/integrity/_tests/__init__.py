"""A model of tests, and the judgements that are built on it.

`model` has the terms, a module a language reads its tests into them, and `readers` finds that
module. They work on one file's tree, so a rule wraps what it needs of them in a fact, as
`suspects` does. `helpers` follows calls across files.
"""
