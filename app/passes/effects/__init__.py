"""What lies between the lit picture and the finish: glass, air and what floats in it."""
