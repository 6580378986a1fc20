"""The engine interface of the CheckerBoard program."""
