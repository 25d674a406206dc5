"""One function a figure, each returning a matplotlib Figure that `style.render` saves."""
