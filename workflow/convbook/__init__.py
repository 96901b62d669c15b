"""Two textbook chapters on convolutional networks, rebuilt and checked."""
