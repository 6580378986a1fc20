"""The server's file, in today's format."""
