"""Counting the table of frequent n-grams: first their frequencies, then their windows."""

from .table import TableSettings, count_table

__all__ = ["TableSettings", "count_table"]
