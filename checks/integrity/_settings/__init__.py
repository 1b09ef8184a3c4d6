"""Reading the settings of checkers, and telling when they were relaxed."""
