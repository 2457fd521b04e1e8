"""What each pass costs."""
