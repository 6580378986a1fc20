"""The Dask side of `parallel`. Nothing imports it until a scheduler is asked for."""
