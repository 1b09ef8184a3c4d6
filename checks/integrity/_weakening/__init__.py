"""The parts of `test-weakening`.

Reading one file: `inventory` is the fact, in the words of `terms` and `atoms`. `checks` finds the
assertions, and `claims` and `matchers` say what each asks. `reach`, `marks` and `bindings` say
whether it runs, and on what.

Judging a change: `lineage` finds each test's heir, and `fates` says whether it still runs. `losses`
pairs their checks, which `strength` compares. `gains`, `subjects` and `excuses` excuse losses.
"""
