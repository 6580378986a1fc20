"""Small game files that several tests use."""

from pathlib import Path

CASES = Path(__file__).parent
