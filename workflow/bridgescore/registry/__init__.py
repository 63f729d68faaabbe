"""One table for each kind of thing that can be added. `--help` imports it, so it uses no numpy."""
