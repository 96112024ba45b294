"""How idiomatic an expression is: variation, compoundness, compositeness, cpr and opacity.

At run time, `scorer` looks up a `table`, and adds `compoundness` and, from an index, `variation`.
`contextual` adds what needs BERT (`encoder`): `compositeness` and `opacity`.
An `inventory` has the senses by which a score is explained.
"""
