"""The proofs that pages may walk. They are kept only in memory, and the least used give way."""

from collections import OrderedDict
from http import HTTPStatus

from ....engine.proof import Proof
from ..errors import RefusalError
from ..settings import MAX_PROOF_MOVES, MAX_PROOFS
from ..tokens import new_id


class ProofShelf:
    """Only the event loop uses it."""

    def __init__(self) -> None:
        self._proofs: OrderedDict[str, Proof] = OrderedDict()

    def add(self, proof: Proof) -> str:
        """Returns its id."""
        proof_id = next((id_ for id_, kept in self._proofs.items() if kept is proof), None) or new_id()
        self._proofs[proof_id] = proof
        self._proofs.move_to_end(proof_id)
        while len(self._proofs) > 1 and self._is_overfull:
            self._proofs.popitem(last=False)
        return proof_id

    def get(self, proof_id: str) -> Proof:
        if proof_id not in self._proofs:
            message = "the server no longer has that proof: analyse its position again, or open its file"
            raise RefusalError(message, HTTPStatus.NOT_FOUND)
        self._proofs.move_to_end(proof_id)
        return self._proofs[proof_id]

    @property
    def _is_overfull(self) -> bool:
        return (
            len(self._proofs) > MAX_PROOFS
            or sum(each.size for each in self._proofs.values()) > MAX_PROOF_MOVES
        )
