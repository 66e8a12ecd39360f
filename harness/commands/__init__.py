"""What the subcommands of `tacit` do."""
