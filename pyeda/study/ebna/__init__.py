"""The study of exact learning in EBNA (Echegoyen, Lozano, Santana and Larrañaga, 2007)."""
