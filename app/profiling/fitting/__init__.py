"""Fits a preset to a GPU time budget, with the least visible change.

`options` lists what may be changed, `trials` measures a set of changes, `model` predicts combinations from single
changes, `search` decides what to measure, and `outcome` holds and words the result. `fitter` joins them.
"""
