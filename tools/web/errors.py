"""How the server says no."""

from http import HTTPStatus

from ...engine.errors import CrownheadError


class RefusalError(CrownheadError):
    """A request that will not be met. Any other `CrownheadError` is answered as a bad request."""

    def __init__(self, message: str, status: HTTPStatus = HTTPStatus.CONFLICT) -> None:
        super().__init__(message)
        self.status = status


def status_of(error: Exception) -> HTTPStatus:
    return error.status if isinstance(error, RefusalError) else HTTPStatus.BAD_REQUEST
