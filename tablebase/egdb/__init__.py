"""Kingsrow's, Cake's and Chinook's databases, read through the owner's own `egdb64.dll`."""
