"""The first chapter has no helpers."""

__all__: list[str] = []
