"""Endgame tables: building, storing and probing them."""
