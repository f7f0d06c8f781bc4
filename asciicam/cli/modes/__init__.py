"""The ways of running. Each is named for its `Mode`, and has a `run(command, output)` that gives the exit status."""
