"""The researcher's pages, a module for each tab."""
