"""Controls, tables and drawings that several pages show."""
