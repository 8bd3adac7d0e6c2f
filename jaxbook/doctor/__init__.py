"""Explain what is wrong with the reader's own JAX code, silent mistakes included."""

from .examination import diagnose
from .kinds import KINDS
from .loud import explain
from .report import Finding, Report

__all__ = ["KINDS", "Finding", "Report", "diagnose", "explain"]
