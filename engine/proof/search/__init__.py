"""The search for proofs. The checker uses none of it."""
