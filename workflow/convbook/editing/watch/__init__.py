"""Rebuild on every save, and show the result in a browser."""
