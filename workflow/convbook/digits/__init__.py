"""The images of the digits chapter, and their splits."""
