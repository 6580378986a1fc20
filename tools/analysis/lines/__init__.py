"""The best lines of a position, from the search, the tables and the solver together."""
