"""Verdicts on the claims in config/published.yaml, a module for each stage."""
