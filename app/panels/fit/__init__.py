"""The Fit panel, which brings the open preset under a GPU time budget."""
