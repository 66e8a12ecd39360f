"""From a target to its stimuli, and from those to directions."""
