"""The windows of the Help menu: the manual, the sheet of keys and the system report."""
