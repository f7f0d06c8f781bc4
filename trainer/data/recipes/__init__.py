"""One module for each kind of data set that `dataset` builds."""
