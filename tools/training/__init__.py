"""Training the evaluation on Crownhead's own games: play, fit, test, and again."""
