"""The third stage: run each answer in a sandbox, judge its results outside, and store the marks."""
