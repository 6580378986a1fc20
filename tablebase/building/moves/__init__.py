"""The moves of all the positions of a slice at once, without generating those of any one."""
