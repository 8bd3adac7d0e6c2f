"""The last stage: turn stored marks and overrides into grades, pages and a filled-in roster."""
