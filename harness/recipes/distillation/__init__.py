"""What `intervention=distill` trains on, and how a fit is kept."""
