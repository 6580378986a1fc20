from .runner import StepResult as StepResult, check_engine as check_engine
