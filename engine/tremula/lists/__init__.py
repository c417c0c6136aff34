"""Lists of analyses, the noise that makes them, and what follows from one list alone."""
