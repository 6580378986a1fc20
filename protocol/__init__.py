"""The engine as a server of text protocols, and a client for any engine."""
