from .archive.collection import (
    Collection as Collection,
    Exploration as Exploration,
    ExploredMove as ExploredMove,
    ListedGame as ListedGame,
)
from .archive.query import Query as Query
from .paper.sheet import format_sheet as format_sheet
from .problems.checking import check_problem as check_problem
from .problems.reader import read_problems as read_problems
from .problems.report import Dual as Dual, ProblemReport as ProblemReport, Slip as Slip, Verdict as Verdict
