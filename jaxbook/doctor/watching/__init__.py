"""Run the user's function, and tell the detectors what its Python and its operations do."""
