"""How the rows were drawn, and which of them are used."""
