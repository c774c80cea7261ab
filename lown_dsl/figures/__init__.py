"""Finding the pictures on a page, and the captions printed with them."""
