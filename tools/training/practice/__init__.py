"""Practice: the general net plays very quick games, and learns from them as it goes."""
