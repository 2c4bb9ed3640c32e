"""The tools that build, measure and check pqaccel. They need the checkout, and do not ship."""
