"""Explain what is wrong with the user's own JAX code, silent mistakes included."""

from .examination import diagnose
from .explaining import explain, explain_error
from .kinds import KINDS
from .report import Finding, Report

__all__ = ["KINDS", "Finding", "Report", "diagnose", "explain", "explain_error"]
