"""Builds the meaning table, `service/assets/meaning.bin`. Run it with `scripts/build-meaning`."""
