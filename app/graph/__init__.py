"""Parameters, ports, documents, preset files and the compiler. No GPU."""
