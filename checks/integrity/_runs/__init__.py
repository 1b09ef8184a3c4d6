"""Reading the commands that run checkers, and telling when one no longer counts."""
