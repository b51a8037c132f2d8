"""The parts that a course adds. They come from its own folder when the handout is built."""
