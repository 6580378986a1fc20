from .adjudication import Adjudication as Adjudication, ScoreRule as ScoreRule
from .players import Player as Player
from .respondent import Answer as Answer, Respondent as Respondent
from .runner import run_match as run_match
from .settings import Match as Match
from .standings import Standings as Standings
from .statistics import (
    Estimate as Estimate,
    Pentanomial as Pentanomial,
    Sprt as Sprt,
    estimate as estimate,
    normalized_elo as normalized_elo,
)
from .time_control import TimeControl as TimeControl
