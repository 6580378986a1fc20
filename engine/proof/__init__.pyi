from .checker import check_proof as check_proof
from .proof import Proof as Proof, ProofError as ProofError
from .solution import Solution as Solution
from .solver import result_in_game as result_in_game, solve as solve
