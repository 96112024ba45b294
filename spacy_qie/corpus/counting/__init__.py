"""Counting the table of frequent n-grams: first their frequencies, then their windows."""

from ..manifest import TableSettings
from .table import count_table

__all__ = ["TableSettings", "count_table"]
