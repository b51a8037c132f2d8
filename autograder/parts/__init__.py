"""The parts that need secrets. Each stands in for the public module of the same name."""
