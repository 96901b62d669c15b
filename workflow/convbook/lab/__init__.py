"""The lab: a notebook of exercises, its checks, and what it works with."""
