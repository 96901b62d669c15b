"""The digits chapter."""
