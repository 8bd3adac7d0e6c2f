"""What several of the chapter's exercises use."""

ORDINARY = "An instance can be passed to `jit` as an ordinary argument."
