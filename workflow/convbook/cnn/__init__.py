"""The small CNN: the chapter's run, and many seeds of it and of its variants."""
