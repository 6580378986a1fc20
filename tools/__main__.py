"""`python -m crownhead.tools` is the `crownhead` command."""

from .cli import main

if __name__ == "__main__":
    main()
