from .checker import check_proof as check_proof
from .in_game import result_in_game as result_in_game
from .proof import Answer as Answer, Claim as Claim, Proof as Proof, ProofError as ProofError
from .search.work import WorkError as WorkError
from .solution import Bounds as Bounds, Solution as Solution
from .solver import Solver as Solver, solve as solve
