"""Variation, compoundness, compositeness and opacity."""
