"""The files of games that browsers have loaded."""
