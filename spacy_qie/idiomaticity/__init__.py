"""How idiomatic an expression is: variation, compoundness, compositeness, cpr and opacity.

At run time, `scorer` looks up a `table`, and adds `compoundness` and, from an index, `variation`.
`contextual` adds what needs BERT (`encoder`): `compositeness` and `opacity`.
Ahead of time, an `inventory` gives the `graph` and the `senses`, and `training` fills the table.
"""
