"""What the routes of the study room share. A study is shown only to a browser that may use it."""

from collections.abc import Iterable

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from ..files.library import Library
from ..storage.browsers import Browser, Browsers
from ..storage.database import Database
from ..streams import Watchers
from ..tokens import owner_of
from ..views import Json
from .export import studies_of, study_pdn
from .store import StudyStore
from .study import Study


class Room:
    def __init__(self, database: Database) -> None:
        self.browsers, self.studies, self.library = (
            Browsers(database),
            StudyStore(database),
            Library(database),
        )
        self.watchers = Watchers("studies open")

    def browser(self, request: Request) -> Browser:
        return self.browsers.with_key(owner_of(request))

    def study(self, request: Request) -> Study:
        return self.studies.load(self.browser(request), request.path_params["id"])

    def noted(self, browser: Browser, study: Study) -> Study:
        """The browser's latest notes on the same game, or else the study itself.

        Another copy of a game may say more of its occasion, or less, but one that disagrees is another game.
        """
        own = set(study.occasion)
        for notes in self.studies.notes_on(browser, study):
            if own <= (other := set(notes["occasion"])) or other <= own:
                return self.studies.load(browser, notes["id"])
        return study

    def view(self, browser: Browser, study: Study) -> Json:
        others = [notes for notes in self.studies.notes_on(browser, study) if notes["id"] != study.id]
        return {**study.view(), "other_notes": others}

    async def pdn(self, browsers: Iterable[Browser]) -> str:
        return "".join(
            [await run_in_threadpool(study_pdn, each) for each in studies_of(self.studies, browsers)]
        )
