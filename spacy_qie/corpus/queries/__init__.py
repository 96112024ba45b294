"""Patterns of words, tags and gaps: their syntax, their search, and what a query answers."""

from .patterns import quote
from .query import Query, QueryResult

__all__ = ["Query", "QueryResult", "quote"]
