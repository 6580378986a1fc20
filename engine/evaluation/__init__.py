"""The trained evaluation: its shape, its weights and the kernel that runs it."""
