"""The parts of `test-weakening`.

One file is read into the `inventory` fact, whose types are in `terms`. `checks` finds its
assertions, and `claims` and `matchers` say what each one asks. `reach` and `marks` say whether a
test runs, and `bindings` what its variables hold.

To judge a change, `matching` pairs each old test with a new one, and `still_runs` reports those
that are gone or switched off. `losses` pairs their assertions, and `strength` compares each pair.
`gains`, `subjects` and `excuses` accept a loss that the rest of the change makes up for.
"""
