"""EBNA and its rivals, one a file, all with `ask` and `tell`."""
