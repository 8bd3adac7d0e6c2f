"""One module per chapter: the general, validated versions of what its notebook builds."""
