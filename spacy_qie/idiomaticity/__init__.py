"""How idiomatic an expression is: variation, compoundness, compositeness, cpr and opacity."""
