"""The parts of `test-weakening`.

`inventory` is the fact: what one file's tests claim. It is read by `claims`, `reach` and
`bindings`, and spelt in `atoms`. `lineage` finds what became of each test, `losses` compares the
two, and `subjects` says whether what they tested is still there.
"""
