"""Building tables. The coordinator plans the work, schedules its units and stores what they solve."""
