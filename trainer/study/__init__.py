"""`compare` and `classify`: the networks as recognisers of characters, beside the classic designs."""
