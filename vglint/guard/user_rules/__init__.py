"""The rules that users write for themselves, in their own config."""
