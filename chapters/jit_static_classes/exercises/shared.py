"""What several of the chapter's exercises use."""

ORDINARY = "An instance is an ordinary `jit` argument, and its method does not call back to Python."
