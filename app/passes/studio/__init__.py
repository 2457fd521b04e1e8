"""What sets a model off: a ground that catches its shadows, a backdrop, and soft shadows from the sky."""
