from .problem import Problem as Problem
from .reader import read_suite as read_suite
from .runner import Attempt as Attempt, run_suite as run_suite
