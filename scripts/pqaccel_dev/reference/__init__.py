"""Short numpy references of the schemes: slow, not constant-time, and easy to check by eye."""
