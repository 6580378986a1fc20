"""A unit of work: load what a pair of slices leads to, solve the pair, then count and pack it."""
