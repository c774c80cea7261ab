"""Where pages come from. Sources are only ever read."""
