"""From a folder as people have it to images, labels, groups and splits."""
