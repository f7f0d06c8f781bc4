"""Networks, the loop that trains them, and their evaluation and export."""
