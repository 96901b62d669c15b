"""What a study found, in numbers, figures and plain words."""
