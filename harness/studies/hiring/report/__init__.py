"""The page of the hiring study."""
