"""Training many nets, and comparing them."""
