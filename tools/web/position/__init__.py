"""What the server says of one position."""
