"""Pictures, fonts and the fitter, and the recipes that make data sets of them."""
