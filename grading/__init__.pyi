from .conformance import Task
from .course import grade
from .parts import check
from .results import CodeVerdict, Result, Status

__all__ = ["CodeVerdict", "Result", "Status", "Task", "check", "grade"]
