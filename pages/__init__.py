"""The pages of the app. Each is a module with a `show()`, listed in `parts/navigation.py`."""
