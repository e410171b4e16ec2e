"""From recordings to the sequences that kernels compare (steps 1 to 5 of docs/method.md)."""
