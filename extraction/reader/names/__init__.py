"""Finding the seller's name: cut rows into fields, propose candidates, describe and rank them, and spell the best."""
