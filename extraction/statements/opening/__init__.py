"""One module for each kind of file that a list comes in. ``sheets.load_sheets`` chooses among them."""
