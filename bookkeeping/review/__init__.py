"""The review by seller: the questions about accounts, and their answers. See docs/review.md."""
