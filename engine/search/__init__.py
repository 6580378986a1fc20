"""Alpha-beta search: compiled kernels, and the Python that drives them."""
