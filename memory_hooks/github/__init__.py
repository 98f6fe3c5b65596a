"""The Action's run, and the only network code."""
