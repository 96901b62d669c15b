"""The duck chapter."""
