"""Work on history and worktrees: git's hooks, `discard`, and agents' worktrees."""
