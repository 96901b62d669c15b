"""Static figures, a module for each stage."""
