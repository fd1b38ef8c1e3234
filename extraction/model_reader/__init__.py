"""A second reading by a language model, trusted no more than OCR is."""
