"""Each form takes effect once. A template adds ``{% form_key %}``, and the middleware does the rest."""
