from .export import main_lines as main_lines
from .walk import ProofWalk as ProofWalk
