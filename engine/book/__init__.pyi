from .file import BookError as BookError
from .reader import Book as Book, BookMove as BookMove, open_book as open_book
