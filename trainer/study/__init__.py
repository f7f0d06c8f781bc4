"""`compare`, `classify` and `explain`: the networks beside the classic designs, and at work on one picture."""
