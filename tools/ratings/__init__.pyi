from .crosstable import Crosstable as Crosstable
from .rating import Rating as Rating, rate as rate
