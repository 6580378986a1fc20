"""What a build has to solve, and what that needs of memory and disk."""
