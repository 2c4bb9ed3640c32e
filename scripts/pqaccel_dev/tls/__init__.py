"""Stock nginx with our OpenSSL provider, and the clients that try it."""
