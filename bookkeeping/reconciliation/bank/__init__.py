"""A bank row is a payment. It settles what other evidence shows, and only what nothing explains becomes an entry."""
