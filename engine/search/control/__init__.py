"""The Python that runs a search: its thread, its clock, its reports and its skill level."""
