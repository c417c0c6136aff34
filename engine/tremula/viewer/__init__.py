"""The interactive viewer. The engine makes its numbers and geometry, and `script/` draws them."""
